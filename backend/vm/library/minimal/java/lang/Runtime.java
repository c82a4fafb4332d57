package java.lang;

/** Facts about the machine that the VM presents. */
public class Runtime {
    private static final Runtime INSTANCE = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() {
        return INSTANCE;
    }

    public native int availableProcessors();

    public native long totalMemory();

    public native long freeMemory();

    public native long maxMemory();

    public void gc() {
        System.gc();
    }

    public void exit(int status) {
        System.exit(status);
    }

    public native void halt(int status);
}
