package java.util.concurrent.atomic;

/** A sum that many threads add to. One cell is enough where only one thread runs at a time. */
public class LongAdder extends Number {
    private final AtomicLong total = new AtomicLong();

    public void add(long amount) {
        total.getAndAdd(amount);
    }

    public void increment() {
        add(1);
    }

    public void decrement() {
        add(-1);
    }

    public long sum() {
        return total.get();
    }

    public void reset() {
        total.set(0);
    }

    public long sumThenReset() {
        return total.getAndSet(0);
    }

    public int intValue() {
        return (int) sum();
    }

    public long longValue() {
        return sum();
    }

    public float floatValue() {
        return sum();
    }

    public double doubleValue() {
        return sum();
    }

    public String toString() {
        return total.toString();
    }
}
