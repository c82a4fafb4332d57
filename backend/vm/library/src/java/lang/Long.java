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

    public static Long valueOf(String text) {
        return valueOf(parseLong(text));
    }

    public static Long valueOf(String text, int radix) {
        return valueOf(parseLong(text, radix));
    }

    public static long parseLong(String text) {
        return parseLong(text, 10);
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

    public static long sum(long a, long b) {
        return a + b;
    }

    public static long min(long a, long b) {
        return Math.min(a, b);
    }

    public static long max(long a, long b) {
        return Math.max(a, b);
    }

    public static long parseLong(String text, int radix) {
        return Boxes.parse(text, radix, MIN_VALUE, MAX_VALUE);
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

    public static String toOctalString(long value) {
        return Boxes.unsignedText(value, 3);
    }

    public static String toBinaryString(long value) {
        return Boxes.unsignedText(value, 1);
    }

    public static int compareUnsigned(long a, long b) {
        return compare(a ^ MIN_VALUE, b ^ MIN_VALUE);
    }

    public static int signum(long value) {
        return compare(value, 0);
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

    public static long highestOneBit(long value) {
        return value == 0 ? 0 : MIN_VALUE >>> numberOfLeadingZeros(value);
    }

    public static long lowestOneBit(long value) {
        return value & -value;
    }

    public static long rotateLeft(long value, int distance) {
        return value << distance | value >>> -distance;
    }

    public static long rotateRight(long value, int distance) {
        return rotateLeft(value, -distance);
    }

    public static long reverse(long value) {
        long result = 0;
        for (int i = 0; i < SIZE; i++) result = result << 1 | (value >>> i & 1);
        return result;
    }

    public static long reverseBytes(long value) {
        long result = 0;
        for (int i = 0; i < SIZE; i += 8) result = result << 8 | (value >>> i & 0xff);
        return result;
    }

    public static long divideUnsigned(long dividend, long divisor) {
        if (divisor < 0) return compareUnsigned(dividend, divisor) < 0 ? 0 : 1;
        long estimate = (dividend >>> 1) / divisor * 2;
        return compareUnsigned(dividend - estimate * divisor, divisor) < 0 ? estimate : estimate + 1;
    }

    public static long remainderUnsigned(long dividend, long divisor) {
        return dividend - divideUnsigned(dividend, divisor) * divisor;
    }

    public static String toUnsignedString(long value) {
        return value >= 0 ? toString(value) : toString(divideUnsigned(value, 10)) + remainderUnsigned(value, 10);
    }
}
