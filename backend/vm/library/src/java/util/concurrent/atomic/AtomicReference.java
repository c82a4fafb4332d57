package java.util.concurrent.atomic;

import java.io.Serializable;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import jdk.internal.misc.Unsafe;

/** One reference that is updated by compare-and-set. */
public class AtomicReference<V> implements Serializable {
    private static final long VALUE = Unsafe.objectFieldOffset(AtomicReference.class, "value");

    private volatile V value;

    public AtomicReference() {}

    public AtomicReference(V initial) {
        value = initial;
    }

    public final V get() {
        return value;
    }

    public final void set(V update) {
        value = update;
    }

    public final void lazySet(V update) {
        value = update;
    }

    public final boolean compareAndSet(V expected, V update) {
        return Unsafe.compareAndSetReference(this, VALUE, expected, update);
    }

    public final V compareAndExchange(V expected, V update) {
        while (true) {
            V before = value;
            if (before != expected || compareAndSet(before, update)) return before;
        }
    }

    public final V getAndSet(V update) {
        while (true) {
            V before = value;
            if (compareAndSet(before, update)) return before;
        }
    }

    public final V getAndUpdate(UnaryOperator<V> function) {
        while (true) {
            V before = value;
            V after = function.apply(before);
            if (compareAndSet(before, after)) return before;
        }
    }

    public final V updateAndGet(UnaryOperator<V> function) {
        while (true) {
            V before = value;
            V after = function.apply(before);
            if (compareAndSet(before, after)) return after;
        }
    }

    public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
        while (true) {
            V before = value;
            V after = function.apply(before, operand);
            if (compareAndSet(before, after)) return before;
        }
    }

    public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
        while (true) {
            V before = value;
            V after = function.apply(before, operand);
            if (compareAndSet(before, after)) return after;
        }
    }

    public String toString() {
        return String.valueOf(value);
    }
}
