package java.lang;

import java.io.Serializable;
import jdk.internal.misc.VM;

/** The box of char, and functions on char values. */
public final class Character implements Serializable, Comparable<Character> {
    public static final char MIN_VALUE = 0;
    public static final char MAX_VALUE = 0xffff;
    public static final int MIN_RADIX = 2;
    public static final int MAX_RADIX = 36;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final Class<Character> TYPE = (Class<Character>) Class.getPrimitiveClass("char");
    private static final Character[] CACHE = new Character[128];

    private final char value;

    public Character(char value) {
        this.value = value;
    }

    public static Character valueOf(char value) {
        if (value > 127) return new Character(value);
        int index = value;
        Character cached = CACHE[index];
        return cached != null ? cached : Boxes.publish(CACHE, index, new Character(value));
    }

    public char charValue() {
        return value;
    }

    public String toString() {
        return toString(value);
    }

    public boolean equals(Object other) {
        return other instanceof Character && value == ((Character) other).value;
    }

    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(char value) {
        return value;
    }

    public int compareTo(Character other) {
        return compare(value, other.value);
    }

    public static int compare(char a, char b) {
        return a - b;
    }

    public static String toString(char value) {
        return String.valueOf(value);
    }

    public static String toString(int codePoint) {
        return String.wrap(toChars(codePoint));
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isLetter(int c) {
        return c < 128 ? isLowerCase(c | 0x20) : (VM.characterClass(c) & 1) != 0;
    }

    public static boolean isAlphabetic(int c) {
        return isLetter(c);
    }

    public static boolean isUpperCase(int c) {
        return c < 128 ? c >= 'A' && c <= 'Z' : (VM.characterClass(c) & 2) != 0;
    }

    public static boolean isLowerCase(int c) {
        return c < 128 ? c >= 'a' && c <= 'z' : (VM.characterClass(c) & 4) != 0;
    }

    public static boolean isLetterOrDigit(int c) {
        return isLetter(c) || isDigit(c);
    }

    public static boolean isSpaceChar(int c) {
        return c == ' ' || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029
                || c == 0x202f || c == 0x205f || c == 0x3000;
    }

    public static boolean isWhitespace(int c) {
        if (c < 128) return (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' ');
        boolean nonBreaking = c == 0xa0 || c == 0x2007 || c == 0x202f;
        return isSpaceChar(c) && !nonBreaking;
    }

    public static boolean isDigit(char c) {
        return isDigit((int) c);
    }

    public static boolean isLetter(char c) {
        return isLetter((int) c);
    }

    public static boolean isUpperCase(char c) {
        return isUpperCase((int) c);
    }

    public static boolean isLowerCase(char c) {
        return isLowerCase((int) c);
    }

    public static boolean isLetterOrDigit(char c) {
        return isLetterOrDigit((int) c);
    }

    public static boolean isSpaceChar(char c) {
        return isSpaceChar((int) c);
    }

    public static boolean isWhitespace(char c) {
        return isWhitespace((int) c);
    }

    public static char toUpperCase(char c) {
        return (char) toUpperCase((int) c);
    }

    public static int toUpperCase(int c) {
        if (!isLowerCase(c)) return c;
        return c < 128 ? c - 0x20 : singleCodePoint(VM.toUpperCase(toString(c)), c);
    }

    public static char toLowerCase(char c) {
        return (char) toLowerCase((int) c);
    }

    public static int toLowerCase(int c) {
        if (!isUpperCase(c)) return c;
        return c < 128 ? c + 0x20 : singleCodePoint(VM.toLowerCase(toString(c)), c);
    }

    private static int singleCodePoint(String text, int fallback) {
        int first = text.codePointAt(0);
        return text.length() == charCount(first) ? first : fallback;
    }

    public static int digit(char c, int radix) {
        int value = getNumericValue(c);
        return radix >= MIN_RADIX && radix <= MAX_RADIX && value < radix ? value : -1;
    }

    public static int getNumericValue(char c) {
        if (c >= '0' && c <= '9') return c - '0';
        return c < 128 && isLetter(c) ? (c | 0x20) - 'a' + 10 : -1;
    }

    public static char forDigit(int digit, int radix) {
        return radix >= MIN_RADIX && radix <= MAX_RADIX && digit >= 0 && digit < radix ? Boxes.digit(digit) : 0;
    }

    public static boolean isHighSurrogate(char c) {
        return c >= 0xd800 && c < 0xdc00;
    }

    public static boolean isLowSurrogate(char c) {
        return c >= 0xdc00 && c < 0xe000;
    }

    public static boolean isSurrogate(char c) {
        return isHighSurrogate(c) || isLowSurrogate(c);
    }

    public static int charCount(int codePoint) {
        return codePoint > MAX_VALUE ? 2 : 1;
    }

    public static int toCodePoint(char high, char low) {
        return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
    }

    public static char[] toChars(int codePoint) {
        if (codePoint < 0 || codePoint > 0x10ffff)
            throw new IllegalArgumentException(String.format("Not a valid Unicode code point: 0x%X", codePoint));
        if (codePoint <= MAX_VALUE) return new char[] {(char) codePoint};
        int offset = codePoint - 0x10000;
        return new char[] {(char) (0xd800 + (offset >> 10)), (char) (0xdc00 + (offset & 0x3ff))};
    }
}
