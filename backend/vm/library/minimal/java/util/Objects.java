package java.util;

/** Null-safe helpers and argument checks. */
public final class Objects {
    private Objects() {}

    public static boolean equals(Object a, Object b) {
        return a == b || (a != null && a.equals(b));
    }

    public static int hashCode(Object object) {
        return object == null ? 0 : object.hashCode();
    }

    public static String toString(Object object) {
        return String.valueOf(object);
    }

    public static String toString(Object object, String fallback) {
        return object == null ? fallback : object.toString();
    }

    public static <T> T requireNonNull(T object) {
        if (object == null) throw new NullPointerException();
        return object;
    }

    public static <T> T requireNonNull(T object, String message) {
        if (object == null) throw new NullPointerException(message);
        return object;
    }
}
