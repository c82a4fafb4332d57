package java.lang;

import java.util.Random;

/** Elementary numeric functions. */
public final class Math {
    public static final double E = 2.718281828459045;
    public static final double PI = 3.141592653589793;

    private Math() {}

    public static native double sqrt(double x);

    public static native double cbrt(double x);

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double tan(double x);

    public static native double asin(double x);

    public static native double acos(double x);

    public static native double atan(double x);

    public static native double sinh(double x);

    public static native double cosh(double x);

    public static native double tanh(double x);

    public static native double exp(double x);

    public static native double expm1(double x);

    public static native double log(double x);

    public static native double log10(double x);

    public static native double log1p(double x);

    public static native double floor(double x);

    public static native double ceil(double x);

    public static native double rint(double x);

    public static native double pow(double base, double exponent);

    public static native double atan2(double y, double x);

    public static native double hypot(double x, double y);

    public static int abs(int x) {
        return x < 0 ? -x : x;
    }

    public static int min(int a, int b) {
        return a < b ? a : b;
    }

    public static int max(int a, int b) {
        return a > b ? a : b;
    }

    public static int floorDiv(int a, int b) {
        return (a < 0) != (b < 0) && a % b != 0 ? a / b - 1 : a / b;
    }

    public static int floorMod(int a, int b) {
        return a - floorDiv(a, b) * b;
    }

    public static int addExact(int a, int b) {
        int sum = a + b;
        if ((sum < a) != (b < 0)) throw new ArithmeticException("integer overflow");
        return sum;
    }

    public static int subtractExact(int a, int b) {
        int difference = a - b;
        if ((difference > a) != (b < 0)) throw new ArithmeticException("integer overflow");
        return difference;
    }

    public static int multiplyExact(int a, int b) {
        int product = a * b;
        if (b != 0 && (product / b != a || (a == Integer.MIN_VALUE && b == -1)))
            throw new ArithmeticException("integer overflow");
        return product;
    }

    public static int incrementExact(int x) {
        return addExact(x, 1);
    }

    public static int decrementExact(int x) {
        return subtractExact(x, 1);
    }

    public static int negateExact(int x) {
        return subtractExact(0, x);
    }

    public static long abs(long x) {
        return x < 0 ? -x : x;
    }

    public static long min(long a, long b) {
        return a < b ? a : b;
    }

    public static long max(long a, long b) {
        return a > b ? a : b;
    }

    public static long floorDiv(long a, long b) {
        return (a < 0) != (b < 0) && a % b != 0 ? a / b - 1 : a / b;
    }

    public static long floorMod(long a, long b) {
        return a - floorDiv(a, b) * b;
    }

    public static long addExact(long a, long b) {
        long sum = a + b;
        if ((sum < a) != (b < 0)) throw new ArithmeticException("long overflow");
        return sum;
    }

    public static long subtractExact(long a, long b) {
        long difference = a - b;
        if ((difference > a) != (b < 0)) throw new ArithmeticException("long overflow");
        return difference;
    }

    public static long multiplyExact(long a, long b) {
        long product = a * b;
        if (b != 0 && (product / b != a || (a == Long.MIN_VALUE && b == -1)))
            throw new ArithmeticException("long overflow");
        return product;
    }

    public static long incrementExact(long x) {
        return addExact(x, 1);
    }

    public static long decrementExact(long x) {
        return subtractExact(x, 1);
    }

    public static long negateExact(long x) {
        return subtractExact(0, x);
    }

    public static long multiplyExact(long a, int b) {
        return multiplyExact(a, (long) b);
    }

    public static long floorDiv(long a, int b) {
        return floorDiv(a, (long) b);
    }

    public static int floorMod(long a, int b) {
        return (int) floorMod(a, (long) b);
    }

    public static int toIntExact(long x) {
        if ((int) x != x) throw new ArithmeticException("integer overflow");
        return (int) x;
    }

    public static int clamp(long x, int min, int max) {
        return (int) clamp(x, (long) min, (long) max);
    }

    public static long clamp(long x, long min, long max) {
        if (min > max) throw new IllegalArgumentException(min + " > " + max);
        return min(max, max(x, min));
    }

    public static float abs(float x) {
        return x <= 0 ? 0 - x : x;
    }

    public static float min(float a, float b) {
        if (a != a || b != b) return Float.NaN;
        return Float.compare(a, b) <= 0 ? a : b;
    }

    public static float max(float a, float b) {
        if (a != a || b != b) return Float.NaN;
        return Float.compare(a, b) >= 0 ? a : b;
    }

    public static float signum(float x) {
        return x > 0 ? 1 : x < 0 ? -1 : x;
    }

    public static float copySign(float magnitude, float sign) {
        return Float.floatToRawIntBits(sign) < 0 ? -abs(magnitude) : abs(magnitude);
    }

    public static int round(float x) {
        double below = floor(x);
        return (int) (x - below >= 0.5 ? below + 1 : below);
    }

    public static double abs(double x) {
        return x <= 0 ? 0 - x : x;
    }

    public static double min(double a, double b) {
        if (a != a || b != b) return Double.NaN;
        return Double.compare(a, b) <= 0 ? a : b;
    }

    public static double max(double a, double b) {
        if (a != a || b != b) return Double.NaN;
        return Double.compare(a, b) >= 0 ? a : b;
    }

    public static double signum(double x) {
        return x > 0 ? 1 : x < 0 ? -1 : x;
    }

    public static double copySign(double magnitude, double sign) {
        return Double.doubleToRawLongBits(sign) < 0 ? -abs(magnitude) : abs(magnitude);
    }

    public static long round(double x) {
        double below = floor(x);
        return (long) (x - below >= 0.5 ? below + 1 : below);
    }

    public static double toRadians(double degrees) {
        return degrees * (PI / 180);
    }

    public static double toDegrees(double radians) {
        return radians * (180 / PI);
    }

    public static double random() {
        return SharedRandom.INSTANCE.nextDouble();
    }

    /** Created on the first call of random. */
    private static final class SharedRandom {
        static final Random INSTANCE = new Random();
    }
}
