package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;

/** What the box classes share: caching, parsing and printing. */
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

    static long parse(String text, int radix, long min, long max) {
        if (text == null) throw new NumberFormatException("Cannot parse null string");
        if (radix < Character.MIN_RADIX)
            throw new NumberFormatException("radix " + radix + " less than Character.MIN_RADIX");
        if (radix > Character.MAX_RADIX)
            throw new NumberFormatException("radix " + radix + " greater than Character.MAX_RADIX");
        boolean negative = text.startsWith("-");
        int start = negative || text.startsWith("+") ? 1 : 0;
        if (start == text.length()) throw malformed(text, radix);
        long limit = negative ? min : -max;
        long negated = 0;
        for (int i = start; i < text.length(); i++) {
            int digit = Character.digit(text.charAt(i), radix);
            if (digit < 0 || negated < (limit + digit) / radix) throw malformed(text, radix);
            negated = negated * radix - digit;
        }
        return negative ? negated : -negated;
    }

    static int parseNarrow(String text, int radix, int min, int max) {
        int value = Integer.parseInt(text, radix);
        if (value >= min && value <= max) return value;
        throw new NumberFormatException("Value out of range. Value:\"" + text + "\" Radix:" + radix);
    }

    static double parseFloating(String input, boolean single) {
        String text = input.trim();
        if (text.isEmpty()) throw new NumberFormatException("empty String");
        double sign = text.charAt(0) == '-' ? -1 : 1;
        String body = text.substring(sign < 0 || text.charAt(0) == '+' ? 1 : 0);
        if (body.equals("NaN")) return Double.NaN;
        if (body.equals("Infinity")) return sign * Double.POSITIVE_INFINITY;
        if (body.isEmpty() || ".0123456789".indexOf(body.charAt(0)) < 0) throw malformed(text, 10);
        if ("dDfF".indexOf(body.charAt(body.length() - 1)) >= 0) body = body.substring(0, body.length() - 1);
        if (body.indexOf('.') != body.lastIndexOf('.')) throw new NumberFormatException("multiple points");
        double value = single ? VM.parseFloat(body) : VM.parseDouble(body);
        if (value != value) throw malformed(text, 10);
        return sign * value;
    }

    private static NumberFormatException malformed(String text, int radix) {
        return new NumberFormatException(
                "For input string: \"" + text + "\"" + (radix == 10 ? "" : " under radix " + radix));
    }
}
