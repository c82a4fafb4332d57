package java.util.concurrent.atomic;

/** A reference and a stamp that change together. */
public class AtomicStampedReference<V> {
    private final AtomicReference<Pair<V>> current;

    /** The two values at one moment. */
    private static final class Pair<V> {
        final V reference;
        final int stamp;

        Pair(V reference, int stamp) {
            this.reference = reference;
            this.stamp = stamp;
        }
    }

    public AtomicStampedReference(V reference, int stamp) {
        current = new AtomicReference<>(new Pair<>(reference, stamp));
    }

    public V getReference() {
        return current.get().reference;
    }

    public int getStamp() {
        return current.get().stamp;
    }

    public V get(int[] stampHolder) {
        Pair<V> pair = current.get();
        stampHolder[0] = pair.stamp;
        return pair.reference;
    }

    public void set(V reference, int stamp) {
        current.set(new Pair<>(reference, stamp));
    }

    public boolean compareAndSet(V expected, V update, int stampExpected, int stampUpdate) {
        while (true) {
            Pair<V> pair = current.get();
            if (pair.reference != expected || pair.stamp != stampExpected) return false;
            if (current.compareAndSet(pair, new Pair<>(update, stampUpdate))) return true;
        }
    }
}
