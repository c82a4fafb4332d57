package java.util;

/** Locks around every call to a set. */
final class SynchronizedSet<E> extends SynchronizedCollection<E> implements Set<E> {
    SynchronizedSet(Set<E> set, Object mutex) {
        super(set, mutex);
    }

    public boolean equals(Object other) {
        synchronized (mutex) {
            return source.equals(other);
        }
    }

    public int hashCode() {
        synchronized (mutex) {
            return source.hashCode();
        }
    }
}
