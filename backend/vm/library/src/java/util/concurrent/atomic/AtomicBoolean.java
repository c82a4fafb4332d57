package java.util.concurrent.atomic;

import java.io.Serializable;
import jdk.internal.misc.Unsafe;

/** One boolean that is updated by compare-and-set. */
public class AtomicBoolean implements Serializable {
    private static final long VALUE = Unsafe.objectFieldOffset(AtomicBoolean.class, "value");

    private volatile int value;

    public AtomicBoolean() {}

    public AtomicBoolean(boolean initial) {
        set(initial);
    }

    public final boolean get() {
        return value != 0;
    }

    public final void set(boolean update) {
        value = update ? 1 : 0;
    }

    public final void lazySet(boolean update) {
        set(update);
    }

    public final boolean compareAndSet(boolean expected, boolean update) {
        return Unsafe.compareAndSetInt(this, VALUE, expected ? 1 : 0, update ? 1 : 0);
    }

    public final boolean getAndSet(boolean update) {
        return compareAndSet(!update, update) ? !update : update;
    }

    public String toString() {
        return String.valueOf(get());
    }
}
