package jdk.internal.misc;

/** Services that the VM renders to the library. */
public final class VM {
    private VM() {}

    /** Writes UTF-8 to standard output (1) or standard error (2), with no thread switch in between. */
    public static native void write(int fd, String text);

    /** The shortest text that reads back as this finite, positive value, such as "1.25e-7" or "1e0". */
    public static native String shortestDigits(double value);

    public static native String shortestDigits(float value);

    /** Reads a plain decimal or exponent form; NaN if it is malformed. */
    public static native double parseDouble(String text);

    public static native float parseFloat(String text);

    /** No handler of the program's has taken the exception that is ending this thread. */
    public static native void reportUncaught();

    /** Entropy that is the same in every run with the same seed. */
    public static native long nextSeed();

    public static native String toUpperCase(String text);

    public static native String toLowerCase(String text);

    /** Bits: 1 alphabetic, 2 upper case, 4 lower case, 8 numeric. */
    public static native int characterClass(int codePoint);

    /** Each char of the argument is one byte. What is malformed becomes U+FFFD. */
    public static native String decodeUtf8(String bytes);
}
