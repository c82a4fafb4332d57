package java.lang;

/** The box of long, and functions on long values. */
public final class Long extends Number implements Comparable<Long> {
    public static final long MIN_VALUE = 0x8000000000000000L;
    public static final long MAX_VALUE = 0x7fffffffffffffffL;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final Class<Long> TYPE = (Class<Long>) Class.getPrimitiveClass("long");
    private static final Long[] CACHE = new Long[256];

    private final long value;

    public Long(long value) {
        this.value = value;
    }

    public static Long valueOf(long value) {
        if (value < -128 || value > 127) return new Long(value);
        int index = (int) value + 128;
        Long cached = CACHE[index];
        return cached != null ? cached : Boxes.publish(CACHE, index, new Long(value));
    }

    public int intValue() {
        return (int) value;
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
        return other instanceof Long && value == ((Long) other).value;
    }

    public int hashCode() {
        return hashCode(value);
    }

    public static int hashCode(long value) {
        return (int) (value ^ (value >>> 32));
    }

    public int compareTo(Long other) {
        return compare(value, other.value);
    }

    public static int compare(long a, long b) {
        return a < b ? -1 : a == b ? 0 : 1;
    }

    public static long min(long a, long b) {
        return Math.min(a, b);
    }

    public static long max(long a, long b) {
        return Math.max(a, b);
    }

    public static String toString(long value) {
        return Boxes.signedText(value, 10);
    }

    public static String toString(long value, int radix) {
        return Boxes.signedText(value, radix);
    }

    public static String toHexString(long value) {
        return Boxes.unsignedText(value, 4);
    }

    public static String toBinaryString(long value) {
        return Boxes.unsignedText(value, 1);
    }

    public static int bitCount(long value) {
        int count = 0;
        for (; value != 0; value &= value - 1) count++;
        return count;
    }

    public static int numberOfLeadingZeros(long value) {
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

    public static int numberOfTrailingZeros(long value) {
        return SIZE - numberOfLeadingZeros(~value & (value - 1));
    }
}
