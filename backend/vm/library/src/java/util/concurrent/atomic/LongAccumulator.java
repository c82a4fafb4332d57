package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;

/** A long that many threads fold values into. */
public class LongAccumulator extends Number {
    private final LongBinaryOperator function;
    private final long identity;
    private final AtomicLong value;

    public LongAccumulator(LongBinaryOperator function, long identity) {
        this.function = function;
        this.identity = identity;
        value = new AtomicLong(identity);
    }

    public void accumulate(long operand) {
        value.accumulateAndGet(operand, function);
    }

    public long get() {
        return value.get();
    }

    public void reset() {
        value.set(identity);
    }

    public int intValue() {
        return (int) get();
    }

    public long longValue() {
        return get();
    }

    public float floatValue() {
        return get();
    }

    public double doubleValue() {
        return get();
    }

    public String toString() {
        return value.toString();
    }
}
