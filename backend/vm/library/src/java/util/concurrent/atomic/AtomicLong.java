package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import jdk.internal.misc.Unsafe;

/** One long that is updated by compare-and-set. */
public class AtomicLong extends Number {
    private static final long VALUE = Unsafe.objectFieldOffset(AtomicLong.class, "value");

    private volatile long value;

    public AtomicLong() {}

    public AtomicLong(long initial) {
        value = initial;
    }

    public final long get() {
        return value;
    }

    public final void set(long update) {
        value = update;
    }

    public final void lazySet(long update) {
        value = update;
    }

    public final boolean compareAndSet(long expected, long update) {
        return Unsafe.compareAndSetLong(this, VALUE, expected, update);
    }

    public final boolean weakCompareAndSet(long expected, long update) {
        return compareAndSet(expected, update);
    }

    public final long compareAndExchange(long expected, long update) {
        while (true) {
            long before = value;
            if (before != expected || compareAndSet(before, update)) return before;
        }
    }

    public final long getAndSet(long update) {
        while (true) {
            long before = value;
            if (compareAndSet(before, update)) return before;
        }
    }

    public final long getAndAdd(long delta) {
        while (true) {
            long before = value;
            if (compareAndSet(before, before + delta)) return before;
        }
    }

    public final long addAndGet(long delta) {
        return getAndAdd(delta) + delta;
    }

    public final long getAndIncrement() {
        return getAndAdd(1);
    }

    public final long getAndDecrement() {
        return getAndAdd(-1);
    }

    public final long incrementAndGet() {
        return getAndAdd(1) + 1;
    }

    public final long decrementAndGet() {
        return getAndAdd(-1) - 1;
    }

    public final long getAndUpdate(LongUnaryOperator function) {
        while (true) {
            long before = value;
            if (compareAndSet(before, function.applyAsLong(before))) return before;
        }
    }

    public final long updateAndGet(LongUnaryOperator function) {
        while (true) {
            long before = value;
            long after = function.applyAsLong(before);
            if (compareAndSet(before, after)) return after;
        }
    }

    public final long getAndAccumulate(long operand, LongBinaryOperator function) {
        while (true) {
            long before = value;
            if (compareAndSet(before, function.applyAsLong(before, operand))) return before;
        }
    }

    public final long accumulateAndGet(long operand, LongBinaryOperator function) {
        while (true) {
            long before = value;
            long after = function.applyAsLong(before, operand);
            if (compareAndSet(before, after)) return after;
        }
    }

    public int intValue() {
        return (int) value;
    }

    public long longValue() {
        return value;
    }

    public float floatValue() {
        return value;
    }

    public double doubleValue() {
        return value;
    }

    public String toString() {
        return String.valueOf(value);
    }
}
