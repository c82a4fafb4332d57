package java.lang;

/** Elementary numeric functions. */
public final class Math {
    public static final double E = 2.718281828459045;
    public static final double PI = 3.141592653589793;

    private Math() {}

    public static native double sqrt(double x);

    public static native double sin(double x);

    public static native double cos(double x);

    public static native double exp(double x);

    public static native double log(double x);

    public static native double pow(double base, double exponent);

    public static int abs(int x) {
        return x < 0 ? -x : x;
    }

    public static int min(int a, int b) {
        return a < b ? a : b;
    }

    public static int max(int a, int b) {
        return a > b ? a : b;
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

    public static double abs(double x) {
        return x <= 0 ? 0 - x : x;
    }
}
