package java.util;

/** A read-only view of a set. */
final class UnmodifiableSet<E> extends UnmodifiableCollection<E> implements Set<E> {
    UnmodifiableSet(Set<E> set) {
        super(set);
    }

    public boolean equals(Object other) {
        return source.equals(other);
    }

    public int hashCode() {
        return source.hashCode();
    }
}
