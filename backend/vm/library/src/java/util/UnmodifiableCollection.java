package java.util;

import java.util.function.Consumer;
import java.util.function.Predicate;

/** A read-only view of a collection. */
class UnmodifiableCollection<E> implements Collection<E> {
    final Collection<E> source;

    UnmodifiableCollection(Collection<E> source) {
        this.source = source;
    }

    public Iterator<E> iterator() {
        Iterator<E> cursor = source.iterator();
        return new Iterator<E>() {
            public boolean hasNext() {
                return cursor.hasNext();
            }
            public E next() {
                return cursor.next();
            }
        };
    }

    public int size() {
        return source.size();
    }

    public boolean isEmpty() {
        return source.isEmpty();
    }

    public boolean contains(Object element) {
        return source.contains(element);
    }

    public boolean containsAll(Collection<?> others) {
        return source.containsAll(others);
    }

    public Object[] toArray() {
        return source.toArray();
    }

    public <T> T[] toArray(T[] array) {
        return source.toArray(array);
    }

    public void forEach(Consumer<? super E> action) {
        source.forEach(action);
    }

    public String toString() {
        return source.toString();
    }

    public boolean add(E element) {
        throw new UnsupportedOperationException();
    }

    public boolean remove(Object element) {
        throw new UnsupportedOperationException();
    }

    public boolean addAll(Collection<? extends E> others) {
        throw new UnsupportedOperationException();
    }

    public boolean removeAll(Collection<?> others) {
        throw new UnsupportedOperationException();
    }

    public boolean retainAll(Collection<?> others) {
        throw new UnsupportedOperationException();
    }

    public boolean removeIf(Predicate<? super E> filter) {
        throw new UnsupportedOperationException();
    }

    public void clear() {
        throw new UnsupportedOperationException();
    }
}
