package java.util.concurrent.atomic;

/** A sum that many threads add to. */
public class DoubleAdder extends Number {
    private final AtomicReference<Double> value = new AtomicReference<>(0.0);

    public void add(double amount) {
        value.accumulateAndGet(amount, Double::sum);
    }

    public double sum() {
        return value.get();
    }

    public void reset() {
        value.set(0.0);
    }

    public int intValue() {
        return (int) sum();
    }

    public long longValue() {
        return (long) sum();
    }

    public float floatValue() {
        return (float) sum();
    }

    public double doubleValue() {
        return sum();
    }

    public String toString() {
        return value.toString();
    }
}
