package java.util;

/** A set in the order of a comparator. */
public interface SortedSet<E> extends Set<E> {
    Comparator<? super E> comparator();

    E first();

    E last();

    SortedSet<E> subSet(E from, E to);

    SortedSet<E> headSet(E to);

    SortedSet<E> tailSet(E from);

    default E getFirst() {
        return first();
    }

    default E getLast() {
        return last();
    }
}
