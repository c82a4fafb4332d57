package java.util;

import java.util.function.UnaryOperator;

/** Locks around every call to a list. */
final class SynchronizedList<E> extends SynchronizedCollection<E> implements List<E> {
    private final List<E> list;

    SynchronizedList(List<E> list, Object mutex) {
        super(list, mutex);
        this.list = list;
    }

    public List<E> subList(int from, int to) {
        synchronized (mutex) {
            return new SynchronizedList<>(list.subList(from, to), mutex);
        }
    }

    public ListIterator<E> listIterator() {
        return list.listIterator();
    }

    public ListIterator<E> listIterator(int index) {
        return list.listIterator(index);
    }

    public E get(int index) {
        synchronized (mutex) {
            return list.get(index);
        }
    }

    public int indexOf(Object element) {
        synchronized (mutex) {
            return list.indexOf(element);
        }
    }

    public int lastIndexOf(Object element) {
        synchronized (mutex) {
            return list.lastIndexOf(element);
        }
    }

    public E set(int index, E element) {
        synchronized (mutex) {
            return list.set(index, element);
        }
    }

    public void add(int index, E element) {
        synchronized (mutex) {
            list.add(index, element);
        }
    }

    public E remove(int index) {
        synchronized (mutex) {
            return list.remove(index);
        }
    }

    public boolean addAll(int index, Collection<? extends E> others) {
        synchronized (mutex) {
            return list.addAll(index, others);
        }
    }

    public void replaceAll(UnaryOperator<E> operator) {
        synchronized (mutex) {
            list.replaceAll(operator);
        }
    }

    public void sort(Comparator<? super E> order) {
        synchronized (mutex) {
            list.sort(order);
        }
    }

    public boolean equals(Object other) {
        synchronized (mutex) {
            return list.equals(other);
        }
    }

    public int hashCode() {
        synchronized (mutex) {
            return list.hashCode();
        }
    }
}
