package java.lang;

import java.io.PrintStream;

/** The standard streams, the clock and a few services of the VM. */
public final class System {
    public static final PrintStream out = new StandardStream(1);
    public static final PrintStream err = new StandardStream(2);
    static volatile boolean hasHooks;

    private System() {}

    public static native void arraycopy(Object source, int sourceStart, Object target, int targetStart, int length);

    public static native int identityHashCode(Object object);

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static native void gc();

    public static void exit(int status) {
        if (hasHooks) Shutdown.runHooks();
        Runtime.getRuntime().halt(status);
    }

    public static String lineSeparator() {
        return "\n";
    }

    public static String getProperty(String key) {
        return getProperty(key, null);
    }

    public static String getProperty(String key, String fallback) {
        if (key.isEmpty()) throw new IllegalArgumentException("key can't be empty");
        if (key.equals("line.separator")) return "\n";
        if (key.equals("file.separator")) return "/";
        if (key.equals("path.separator")) return ":";
        if (key.equals("java.vm.name")) return "Hotglass";
        if (key.equals("os.name")) return "Linux";
        if (key.equals("os.arch")) return "amd64";
        return fallback;
    }

    /** Reaches the constructor that PrintStream keeps out of its public surface. */
    private static final class StandardStream extends PrintStream {
        StandardStream(int fd) {
            super(fd);
        }
    }
}
