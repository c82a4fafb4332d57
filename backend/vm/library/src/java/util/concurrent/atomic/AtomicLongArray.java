package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import jdk.internal.misc.Unsafe;

/** An array of long whose elements are updated by compare-and-set. */
public class AtomicLongArray implements Serializable {
    private final long[] array;

    public AtomicLongArray(int length) {
        array = new long[length];
    }

    public AtomicLongArray(long[] initial) {
        array = initial.clone();
    }

    public final int length() {
        return array.length;
    }

    public final long get(int index) {
        return array[index];
    }

    public final void set(int index, long update) {
        array[index] = update;
    }

    public final boolean compareAndSet(int index, long expected, long update) {
        // The plain read also checks the bounds, which Unsafe does not.
        return array[index] == expected
                && Unsafe.compareAndSetLong(array, Unsafe.ARRAY_BASE + (long) index * Long.BYTES, expected, update);
    }

    public final long getAndSet(int index, long update) {
        while (true) {
            long before = array[index];
            if (compareAndSet(index, before, update)) return before;
        }
    }

    public final long getAndAdd(int index, long delta) {
        while (true) {
            long before = array[index];
            if (compareAndSet(index, before, before + delta)) return before;
        }
    }

    public final long addAndGet(int index, long delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final long getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final long getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final long incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final long decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final long updateAndGet(int index, LongUnaryOperator function) {
        while (true) {
            long before = array[index];
            long after = function.applyAsLong(before);
            if (compareAndSet(index, before, after)) return after;
        }
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
