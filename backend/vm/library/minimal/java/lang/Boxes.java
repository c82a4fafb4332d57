package java.lang;

import jdk.internal.misc.Unsafe;

/** What the box classes share: caching and printing. */
final class Boxes {
    private Boxes() {}

    /** Fills an empty slot of a cache. Threads that race here all get the winner's box. */
    static <T> T publish(T[] cache, int index, T box) {
        Unsafe.compareAndSetReference(cache, Unsafe.ARRAY_BASE + index * Unsafe.REFERENCE_SIZE, null, box);
        return cache[index];
    }

    static String signedText(long value, int radix) {
        if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX) radix = 10;
        // Work on the negative value, because the smallest long has no positive twin.
        long negative = value < 0 ? value : -value;
        int length = value < 0 ? 2 : 1;
        for (long rest = negative / radix; rest != 0; rest /= radix) length++;
        char[] text = new char[length];
        do {
            text[--length] = digit((int) -(negative % radix));
            negative /= radix;
        } while (negative != 0);
        if (value < 0) text[0] = '-';
        return String.wrap(text);
    }

    static String unsignedText(long value, int bitsPerDigit) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(value | 1);
        char[] text = new char[(bits + bitsPerDigit - 1) / bitsPerDigit];
        for (int i = text.length - 1; i >= 0; i--, value >>>= bitsPerDigit) {
            text[i] = digit((int) value & ((1 << bitsPerDigit) - 1));
        }
        return String.wrap(text);
    }

    static char digit(int value) {
        return (char) (value < 10 ? '0' + value : 'a' + value - 10);
    }
}
