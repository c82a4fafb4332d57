package java.util.concurrent.atomic;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import jdk.internal.misc.Unsafe;

/** One int that is updated by compare-and-set. */
public class AtomicInteger extends Number {
    private static final long VALUE = Unsafe.objectFieldOffset(AtomicInteger.class, "value");

    private volatile int value;

    public AtomicInteger() {}

    public AtomicInteger(int initial) {
        value = initial;
    }

    public final int get() {
        return value;
    }

    public final void set(int update) {
        value = update;
    }

    public final void lazySet(int update) {
        value = update;
    }

    public final boolean compareAndSet(int expected, int update) {
        return Unsafe.compareAndSetInt(this, VALUE, expected, update);
    }

    public final boolean weakCompareAndSet(int expected, int update) {
        return compareAndSet(expected, update);
    }

    public final int compareAndExchange(int expected, int update) {
        while (true) {
            int before = value;
            if (before != expected || compareAndSet(before, update)) return before;
        }
    }

    public final int getAndSet(int update) {
        while (true) {
            int before = value;
            if (compareAndSet(before, update)) return before;
        }
    }

    public final int getAndAdd(int delta) {
        while (true) {
            int before = value;
            if (compareAndSet(before, before + delta)) return before;
        }
    }

    public final int addAndGet(int delta) {
        return getAndAdd(delta) + delta;
    }

    public final int getAndIncrement() {
        return getAndAdd(1);
    }

    public final int getAndDecrement() {
        return getAndAdd(-1);
    }

    public final int incrementAndGet() {
        return getAndAdd(1) + 1;
    }

    public final int decrementAndGet() {
        return getAndAdd(-1) - 1;
    }

    public final int getAndUpdate(IntUnaryOperator function) {
        while (true) {
            int before = value;
            if (compareAndSet(before, function.applyAsInt(before))) return before;
        }
    }

    public final int updateAndGet(IntUnaryOperator function) {
        while (true) {
            int before = value;
            int after = function.applyAsInt(before);
            if (compareAndSet(before, after)) return after;
        }
    }

    public final int getAndAccumulate(int operand, IntBinaryOperator function) {
        while (true) {
            int before = value;
            if (compareAndSet(before, function.applyAsInt(before, operand))) return before;
        }
    }

    public final int accumulateAndGet(int operand, IntBinaryOperator function) {
        while (true) {
            int before = value;
            int after = function.applyAsInt(before, operand);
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
