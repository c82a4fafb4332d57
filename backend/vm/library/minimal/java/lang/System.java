package java.lang;

import java.io.PrintStream;

/** The standard streams, the clock and a few services of the VM. */
public final class System {
    public static final PrintStream out = new StandardStream(1);
    public static final PrintStream err = new StandardStream(2);

    private System() {}

    public static native void arraycopy(Object source, int sourceStart, Object target, int targetStart, int length);

    public static native int identityHashCode(Object object);

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static native void gc();

    public static void exit(int status) {
        Runtime.getRuntime().halt(status);
    }

    public static String lineSeparator() {
        return "\n";
    }

    /** Reaches the constructor that PrintStream keeps out of its public surface. */
    private static final class StandardStream extends PrintStream {
        StandardStream(int fd) {
            super(fd);
        }
    }
}
