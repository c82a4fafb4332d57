package java.util;

import java.io.Serializable;

/** A growing row of bits. */
public class BitSet implements Cloneable, Serializable {
    private long[] words;

    public BitSet() {
        this(Long.SIZE);
    }

    public BitSet(int bits) {
        if (bits < 0) throw new NegativeArraySizeException("nbits < 0: " + bits);
        words = new long[(int) ((bits + 63L) / Long.SIZE)];
    }

    private static int wordOf(int bit) {
        if (bit < 0) throw new IndexOutOfBoundsException("bitIndex < 0: " + bit);
        return bit / Long.SIZE;
    }

    private long word(int index) {
        return index < words.length ? words[index] : 0;
    }

    private void store(int index, long word) {
        if (index >= words.length) {
            if (word == 0) return;
            words = Arrays.copyOf(words, Math.max(index + 1, 2 * words.length));
        }
        words[index] = word;
    }

    public boolean get(int bit) {
        return (word(wordOf(bit)) & 1L << bit) != 0;
    }

    public void set(int bit, boolean value) {
        int index = wordOf(bit);
        store(index, value ? word(index) | 1L << bit : word(index) & ~(1L << bit));
    }

    public void set(int bit) {
        set(bit, true);
    }

    public void clear(int bit) {
        set(bit, false);
    }

    public void flip(int bit) {
        set(bit, !get(bit));
    }

    public void set(int from, int to) {
        checkRange(from, to);
        for (int bit = from; bit < to; bit++) set(bit);
    }

    public void clear(int from, int to) {
        checkRange(from, to);
        for (int bit = from; bit < to; bit++) clear(bit);
    }

    public void flip(int from, int to) {
        checkRange(from, to);
        for (int bit = from; bit < to; bit++) flip(bit);
    }

    private static void checkRange(int from, int to) {
        if (from > to) throw new IndexOutOfBoundsException("fromIndex: " + from + " > toIndex: " + to);
    }

    public void clear() {
        Arrays.fill(words, 0);
    }

    public void and(BitSet other) {
        for (int i = Math.max(words.length, other.words.length) - 1; i >= 0; i--) store(i, word(i) & other.word(i));
    }

    public void xor(BitSet other) {
        for (int i = Math.max(words.length, other.words.length) - 1; i >= 0; i--) store(i, word(i) ^ other.word(i));
    }

    public void andNot(BitSet other) {
        for (int i = Math.max(words.length, other.words.length) - 1; i >= 0; i--) store(i, word(i) & ~other.word(i));
    }

    public void or(BitSet other) {
        for (int i = other.words.length - 1; i >= 0; i--) store(i, word(i) | other.word(i));
    }

    public int nextSetBit(int from) {
        long mask = -1L << from;
        for (int i = wordOf(from); i < words.length; i++, mask = -1L) {
            if ((words[i] & mask) != 0) return i * Long.SIZE + Long.numberOfTrailingZeros(words[i] & mask);
        }
        return -1;
    }

    public int nextClearBit(int from) {
        while (get(from)) from++;
        return from;
    }

    public int cardinality() {
        int count = 0;
        for (long word : words) count += Long.bitCount(word);
        return count;
    }

    public int length() {
        for (int i = words.length - 1; i >= 0; i--) {
            if (words[i] != 0) return (i + 1) * Long.SIZE - Long.numberOfLeadingZeros(words[i]);
        }
        return 0;
    }

    public int size() {
        return words.length * Long.SIZE;
    }

    public boolean isEmpty() {
        return length() == 0;
    }

    public Object clone() {
        BitSet copy = new BitSet(size());
        copy.or(this);
        return copy;
    }

    public boolean equals(Object other) {
        if (!(other instanceof BitSet)) return false;
        BitSet difference = (BitSet) clone();
        difference.xor((BitSet) other);
        return difference.isEmpty();
    }

    public int hashCode() {
        long hash = 1234;
        for (int i = 0; i < words.length; i++) hash ^= words[i] * (i + 1);
        return Long.hashCode(hash);
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int bit = nextSetBit(0); bit >= 0; bit = nextSetBit(bit + 1)) text.add(Integer.toString(bit));
        return text.toString();
    }
}
