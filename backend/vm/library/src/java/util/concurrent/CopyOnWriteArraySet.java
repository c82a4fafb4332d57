package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.Predicate;

/** A set in a CopyOnWriteArrayList. */
public class CopyOnWriteArraySet<E> extends AbstractSet<E> implements Serializable {
    private final CopyOnWriteArrayList<E> elements = new CopyOnWriteArrayList<>();

    public CopyOnWriteArraySet() {}

    public CopyOnWriteArraySet(Collection<? extends E> initial) {
        addAll(initial);
    }

    public boolean add(E element) {
        return elements.addIfAbsent(element);
    }

    public int size() {
        return elements.size();
    }

    public Iterator<E> iterator() {
        return elements.iterator();
    }

    public boolean remove(Object element) {
        return elements.remove(element);
    }

    public boolean removeIf(Predicate<? super E> filter) {
        return elements.removeIf(filter);
    }

    public void clear() {
        elements.clear();
    }
}
