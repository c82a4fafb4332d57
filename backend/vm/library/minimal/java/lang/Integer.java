package java.lang;

/** The box of int, and functions on int values. */
public final class Integer extends Number implements Comparable<Integer> {
    public static final int MIN_VALUE = 0x80000000;
    public static final int MAX_VALUE = 0x7fffffff;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final Class<Integer> TYPE = (Class<Integer>) Class.getPrimitiveClass("int");
    private static final Integer[] CACHE = new Integer[256];

    private final int value;

    public Integer(int value) {
        this.value = value;
    }

    public static Integer valueOf(int value) {
        if (value < -128 || value > 127) return new Integer(value);
        int index = value + 128;
        Integer cached = CACHE[index];
        return cached != null ? cached : Boxes.publish(CACHE, index, new Integer(value));
    }

    public int intValue() {
        return value;
    }

    public long longValue() {
        return value;
    }

    public float floatValue() {
        return value;
    }

    public double doubleValue() {
        return value;
    }

    public String toString() {
        return toString(value);
    }

    public boolean equals(Object other) {
        return other instanceof Integer && value == ((Integer) other).value;
    }

    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(int value) {
        return value;
    }

    public int compareTo(Integer other) {
        return compare(value, other.value);
    }

    public static int compare(int a, int b) {
        return a < b ? -1 : a == b ? 0 : 1;
    }

    public static int min(int a, int b) {
        return Math.min(a, b);
    }

    public static int max(int a, int b) {
        return Math.max(a, b);
    }

    public static String toString(int value) {
        return Boxes.signedText(value, 10);
    }

    public static String toString(int value, int radix) {
        return Boxes.signedText(value, radix);
    }

    public static String toHexString(int value) {
        return Boxes.unsignedText(value & 0xffffffffL, 4);
    }

    public static String toBinaryString(int value) {
        return Boxes.unsignedText(value & 0xffffffffL, 1);
    }

    public static int bitCount(int value) {
        int count = 0;
        for (; value != 0; value &= value - 1) count++;
        return count;
    }

    public static int numberOfLeadingZeros(int value) {
        if (value == 0) return SIZE;
        int zeros = 0;
        for (int step = SIZE / 2; step > 0; step /= 2) {
            if (value >>> (SIZE - step) == 0) {
                zeros += step;
                value <<= step;
            }
        }
        return zeros;
    }

    public static int numberOfTrailingZeros(int value) {
        return SIZE - numberOfLeadingZeros(~value & (value - 1));
    }
}
