package java.util;

import java.io.Serializable;
import jdk.internal.util.KeySet;

/** A sorted set as the keys of a TreeMap. */
public class TreeSet<E> extends KeySet<E, Object> implements NavigableSet<E>, Cloneable, Serializable {
    private final NavigableMap<E, Object> sorted;
    /** The value that add stores; null in a map's key view, which cannot be added to. */
    private final Object filler;

    TreeSet(NavigableMap<E, Object> sorted, Object filler) {
        super(sorted);
        this.sorted = sorted;
        this.filler = filler;
    }

    public TreeSet() {
        this((Comparator<E>) null);
    }

    public TreeSet(Comparator<? super E> comparator) {
        this(new TreeMap<E, Object>(comparator), Boolean.TRUE);
    }

    public TreeSet(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }

    public TreeSet(SortedSet<E> initial) {
        this(initial.comparator());
        addAll(initial);
    }

    public boolean add(E element) {
        if (filler == null) throw new UnsupportedOperationException();
        return sorted.put(element, filler) == null;
    }

    public Comparator<? super E> comparator() {
        return sorted.comparator();
    }

    public E first() {
        return sorted.firstKey();
    }

    public E pollFirst() {
        Map.Entry<E, Object> entry = sorted.pollFirstEntry();
        return entry == null ? null : entry.getKey();
    }

    public E last() {
        return sorted.lastKey();
    }

    public E pollLast() {
        Map.Entry<E, Object> entry = sorted.pollLastEntry();
        return entry == null ? null : entry.getKey();
    }

    public E lower(E element) {
        return sorted.lowerKey(element);
    }

    public E floor(E element) {
        return sorted.floorKey(element);
    }

    public E ceiling(E element) {
        return sorted.ceilingKey(element);
    }

    public E higher(E element) {
        return sorted.higherKey(element);
    }

    public Iterator<E> descendingIterator() {
        return descendingSet().iterator();
    }

    public NavigableSet<E> descendingSet() {
        return new TreeSet<>(sorted.descendingMap(), filler);
    }

    public NavigableSet<E> subSet(E from, boolean fromInclusive, E to, boolean toInclusive) {
        return new TreeSet<>(sorted.subMap(from, fromInclusive, to, toInclusive), filler);
    }

    public NavigableSet<E> headSet(E to, boolean inclusive) {
        return new TreeSet<>(sorted.headMap(to, inclusive), filler);
    }

    public NavigableSet<E> tailSet(E from, boolean inclusive) {
        return new TreeSet<>(sorted.tailMap(from, inclusive), filler);
    }

    public SortedSet<E> subSet(E from, E to) {
        return subSet(from, true, to, false);
    }

    public SortedSet<E> headSet(E to) {
        return headSet(to, false);
    }

    public SortedSet<E> tailSet(E from) {
        return tailSet(from, true);
    }

    public Object clone() {
        return new TreeSet<E>(this);
    }
}
