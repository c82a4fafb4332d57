package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** An array of references whose elements are updated by compare-and-set. */
public class AtomicReferenceArray<E> implements Serializable {
    private final Object[] array;

    public AtomicReferenceArray(int length) {
        array = new Object[length];
    }

    public final int length() {
        return array.length;
    }

    public final E get(int index) {
        return (E) array[index];
    }

    public final void set(int index, E update) {
        array[index] = update;
    }

    public final boolean compareAndSet(int index, E expected, E update) {
        // The plain read also checks the bounds, which Unsafe does not.
        return array[index] == expected
                && Unsafe.compareAndSetReference(
                        array, Unsafe.ARRAY_BASE + (long) index * Unsafe.REFERENCE_SIZE, expected, update);
    }

    public final E getAndSet(int index, E update) {
        while (true) {
            E before = get(index);
            if (compareAndSet(index, before, update)) return before;
        }
    }

    public String toString() {
        return Arrays.toString(array);
    }
}
