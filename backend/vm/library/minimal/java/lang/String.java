package java.lang;

import java.io.Serializable;
import jdk.internal.misc.VM;

/** Immutable text as UTF-16 code units. */
public final class String implements Serializable, Comparable<String>, CharSequence {
    /** Exactly as long as the text. The VM makes strings by setting this field alone. */
    private final char[] value;

    public String() {
        value = new char[0];
    }

    public String(String original) {
        value = original.value;
    }

    public String(StringBuilder builder) {
        this(builder.toString());
    }

    public String(char[] chars) {
        this(chars, 0, chars.length);
    }

    public String(char[] chars, int offset, int count) {
        if (offset < 0 || count < 0 || offset > chars.length - count)
            throw new StringIndexOutOfBoundsException(
                    "offset " + offset + ", count " + count + ", length " + chars.length);
        value = new char[count];
        System.arraycopy(chars, offset, value, 0, count);
    }

    /** The second parameter only tells this constructor from the one that copies. */
    private String(char[] owned, boolean unused) {
        value = owned;
    }

    /** Takes over an array that nobody will change. */
    static String wrap(char[] owned) {
        return new String(owned, true);
    }

    static void checkRange(int begin, int end, int length) {
        if (begin < 0 || begin > end || end > length)
            throw new StringIndexOutOfBoundsException("begin " + begin + ", end " + end + ", length " + length);
    }

    public native String intern();

    public int length() {
        return value.length;
    }

    public boolean isEmpty() {
        return value.length == 0;
    }

    public char charAt(int index) {
        if (index < 0 || index >= value.length) throw new StringIndexOutOfBoundsException(index);
        return value[index];
    }

    public void getChars(int begin, int end, char[] target, int targetBegin) {
        checkRange(begin, end, value.length);
        System.arraycopy(value, begin, target, targetBegin, end - begin);
    }

    public char[] toCharArray() {
        return value.clone();
    }

    public String toString() {
        return this;
    }

    public boolean equals(Object other) {
        if (this == other) return true;
        return other instanceof String && ((String) other).value.length == value.length
                && startsWith((String) other, 0);
    }

    public int hashCode() {
        int hash = 0;
        for (char c : value) hash = 31 * hash + c;
        return hash;
    }

    public int compareTo(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            if (value[i] != other.value[i]) return value[i] - other.value[i];
        }
        return value.length - other.value.length;
    }

    public boolean startsWith(String prefix, int offset) {
        char[] wanted = prefix.value;
        if (offset < 0 || offset > value.length - wanted.length) return false;
        for (int i = 0; i < wanted.length; i++) {
            if (value[offset + i] != wanted[i]) return false;
        }
        return true;
    }

    public boolean startsWith(String prefix) {
        return startsWith(prefix, 0);
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, value.length - suffix.value.length);
    }

    public boolean contains(CharSequence part) {
        return indexOf(part.toString()) >= 0;
    }

    public int indexOf(String part) {
        return indexOf(part, 0);
    }

    public int indexOf(String part, int from) {
        for (int i = Math.max(0, Math.min(from, value.length)); i <= value.length - part.value.length; i++) {
            if (startsWith(part, i)) return i;
        }
        return -1;
    }

    public String substring(int begin) {
        return substring(begin, value.length);
    }

    public String substring(int begin, int end) {
        checkRange(begin, end, value.length);
        return end - begin == value.length ? this : new String(value, begin, end - begin);
    }

    public CharSequence subSequence(int begin, int end) {
        return substring(begin, end);
    }

    public String concat(String other) {
        if (other.value.length == 0) return this;
        char[] joined = new char[value.length + other.value.length];
        System.arraycopy(value, 0, joined, 0, value.length);
        System.arraycopy(other.value, 0, joined, value.length, other.value.length);
        return wrap(joined);
    }

    public String repeat(int count) {
        if (count < 0) throw new IllegalArgumentException("count is negative: " + count);
        if ((long) value.length * count > Integer.MAX_VALUE)
            throw new OutOfMemoryError("Required length exceeds implementation limit");
        char[] repeated = new char[value.length * count];
        for (int at = 0; at < repeated.length; at += value.length) {
            System.arraycopy(value, 0, repeated, at, value.length);
        }
        return wrap(repeated);
    }

    public String replace(char target, char replacement) {
        char[] replaced = toCharArray();
        for (int i = 0; i < replaced.length; i++) {
            if (replaced[i] == target) replaced[i] = replacement;
        }
        String result = wrap(replaced);
        return equals(result) ? this : result;
    }

    public String trim() {
        int begin = 0;
        int end = value.length;
        while (begin < end && value[begin] <= ' ') begin++;
        while (begin < end && value[end - 1] <= ' ') end--;
        return substring(begin, end);
    }

    public static String valueOf(Object object) {
        return object == null ? "null" : object.toString();
    }

    public static String valueOf(char c) {
        return wrap(new char[] {c});
    }

    public static String valueOf(char[] chars) {
        return new String(chars);
    }

    public static String valueOf(char[] chars, int offset, int count) {
        return new String(chars, offset, count);
    }

    public static String valueOf(boolean value) {
        return value ? "true" : "false";
    }

    public static String valueOf(int value) {
        return Boxes.signedText(value, 10);
    }

    public static String valueOf(long value) {
        return Boxes.signedText(value, 10);
    }

    public static String valueOf(float value) {
        return Float.toString(value);
    }

    public static String valueOf(double value) {
        return Double.toString(value);
    }
}
