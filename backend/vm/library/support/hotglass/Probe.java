package hotglass;

/** Lets a program read object headers without changing them. */
public final class Probe {
    private Probe() {}

    /** The first 64 bits of the object. */
    public static native long markWord(Object object);

    /** The header's state in words, such as "stack-locked". */
    public static native String state(Object object);
}
