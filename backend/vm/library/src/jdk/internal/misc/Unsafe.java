package jdk.internal.misc;

/** Compare-and-set and parking, on which java.util.concurrent is built. */
public final class Unsafe {
    /** For elements of eight bytes. */
    public static final int ARRAY_BASE = 16;
    public static final int REFERENCE_SIZE = 8;

    private Unsafe() {}

    /** It is lower with compact headers. */
    public static native long intArrayBase();

    public static native long objectFieldOffset(Class<?> holder, String name);

    public static native boolean compareAndSetInt(Object holder, long offset, int expected, int update);

    public static native boolean compareAndSetLong(Object holder, long offset, long expected, long update);

    public static native boolean compareAndSetReference(Object holder, long offset, Object expected, Object update);

    /** Returns on a permit, an interrupt or after the time; 0 means no time limit. */
    public static native void park(long nanos);

    public static native void unpark(Thread thread);
}
