package jdk.internal.util;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** Goes through a copy of a collection, and passes removals on to the original. */
public abstract class SnapshotIterator<E> implements Iterator<E> {
    private final Object[] elements;
    private int position;
    private boolean removable;

    protected SnapshotIterator(Object[] elements) {
        this.elements = elements;
    }

    protected abstract void removeFromSource(E element);

    public boolean hasNext() {
        return position < elements.length;
    }

    public E next() {
        if (!hasNext()) throw new NoSuchElementException();
        removable = true;
        return (E) elements[position++];
    }

    public void remove() {
        if (!removable) throw new IllegalStateException();
        removable = false;
        removeFromSource((E) elements[position - 1]);
    }
}
