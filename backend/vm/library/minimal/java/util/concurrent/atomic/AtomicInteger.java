package java.util.concurrent.atomic;

import jdk.internal.misc.Unsafe;

/** One int that is updated by compare-and-set. */
public class AtomicInteger extends Number {
    private static final long VALUE = Unsafe.objectFieldOffset1(AtomicInteger.class, "value");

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

    public final boolean compareAndSet(int expected, int update) {
        return Unsafe.compareAndSetInt(this, VALUE, expected, update);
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
