package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import jdk.internal.misc.Unsafe;

/** An array of int whose elements are updated by compare-and-set. */
public class AtomicIntegerArray implements Serializable {
    private final int[] array;

    public AtomicIntegerArray(int length) {
        array = new int[length];
    }

    public AtomicIntegerArray(int[] initial) {
        array = initial.clone();
    }

    public final int length() {
        return array.length;
    }

    public final int get(int index) {
        return array[index];
    }

    public final void set(int index, int update) {
        array[index] = update;
    }

    public final boolean compareAndSet(int index, int expected, int update) {
        // The plain read also checks the bounds, which Unsafe does not.
        long offset = Unsafe.intArrayBase() + (long) index * Integer.BYTES;
        return array[index] == expected && Unsafe.compareAndSetInt(array, offset, expected, update);
    }

    public final int getAndSet(int index, int update) {
        while (true) {
            int before = array[index];
            if (compareAndSet(index, before, update)) return before;
        }
    }

    public final int getAndAdd(int index, int delta) {
        while (true) {
            int before = array[index];
            if (compareAndSet(index, before, before + delta)) return before;
        }
    }

    public final int addAndGet(int index, int delta) {
        return getAndAdd(index, delta) + delta;
    }

    public final int getAndIncrement(int index) {
        return getAndAdd(index, 1);
    }

    public final int getAndDecrement(int index) {
        return getAndAdd(index, -1);
    }

    public final int incrementAndGet(int index) {
        return addAndGet(index, 1);
    }

    public final int decrementAndGet(int index) {
        return addAndGet(index, -1);
    }

    public final int updateAndGet(int index, IntUnaryOperator function) {
        while (true) {
            int before = array[index];
            int after = function.applyAsInt(before);
            if (compareAndSet(index, before, after)) return after;
        }
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
