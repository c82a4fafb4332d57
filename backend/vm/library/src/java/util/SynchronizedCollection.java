package java.util;

import java.util.function.Consumer;
import java.util.function.Predicate;

/** Locks around every call to a collection. Whoever iterates has to hold the lock. */
class SynchronizedCollection<E> implements Collection<E> {
    final Collection<E> source;
    final Object mutex;

    /** A view locks what it is a view of; with a null mutex the wrapper locks itself. */
    SynchronizedCollection(Collection<E> source, Object mutex) {
        this.source = source;
        this.mutex = mutex == null ? this : mutex;
    }

    public Iterator<E> iterator() {
        return source.iterator();
    }

    public int size() {
        synchronized (mutex) {
            return source.size();
        }
    }

    public boolean isEmpty() {
        synchronized (mutex) {
            return source.isEmpty();
        }
    }

    public boolean contains(Object element) {
        synchronized (mutex) {
            return source.contains(element);
        }
    }

    public boolean containsAll(Collection<?> others) {
        synchronized (mutex) {
            return source.containsAll(others);
        }
    }

    public Object[] toArray() {
        synchronized (mutex) {
            return source.toArray();
        }
    }

    public <T> T[] toArray(T[] array) {
        synchronized (mutex) {
            return source.toArray(array);
        }
    }

    public void forEach(Consumer<? super E> action) {
        synchronized (mutex) {
            source.forEach(action);
        }
    }

    public String toString() {
        synchronized (mutex) {
            return source.toString();
        }
    }

    public boolean add(E element) {
        synchronized (mutex) {
            return source.add(element);
        }
    }

    public boolean remove(Object element) {
        synchronized (mutex) {
            return source.remove(element);
        }
    }

    public boolean addAll(Collection<? extends E> others) {
        synchronized (mutex) {
            return source.addAll(others);
        }
    }

    public boolean removeAll(Collection<?> others) {
        synchronized (mutex) {
            return source.removeAll(others);
        }
    }

    public boolean retainAll(Collection<?> others) {
        synchronized (mutex) {
            return source.retainAll(others);
        }
    }

    public boolean removeIf(Predicate<? super E> filter) {
        synchronized (mutex) {
            return source.removeIf(filter);
        }
    }

    public void clear() {
        synchronized (mutex) {
            source.clear();
        }
    }
}
