package java.util.concurrent.atomic;

/** A reference and a mark that change together. */
public class AtomicMarkableReference<V> {
    private final AtomicReference<Pair<V>> current;

    /** The two values at one moment. */
    private static final class Pair<V> {
        final V reference;
        final boolean mark;

        Pair(V reference, boolean mark) {
            this.reference = reference;
            this.mark = mark;
        }
    }

    public AtomicMarkableReference(V reference, boolean mark) {
        current = new AtomicReference<>(new Pair<>(reference, mark));
    }

    public V getReference() {
        return current.get().reference;
    }

    public boolean isMarked() {
        return current.get().mark;
    }

    public V get(boolean[] markHolder) {
        Pair<V> pair = current.get();
        markHolder[0] = pair.mark;
        return pair.reference;
    }

    public void set(V reference, boolean mark) {
        current.set(new Pair<>(reference, mark));
    }

    public boolean compareAndSet(V expected, V update, boolean markExpected, boolean markUpdate) {
        while (true) {
            Pair<V> pair = current.get();
            if (pair.reference != expected || pair.mark != markExpected) return false;
            if (current.compareAndSet(pair, new Pair<>(update, markUpdate))) return true;
        }
    }
}
