package java.util;

import java.util.function.UnaryOperator;

/** A read-only view of a list. */
final class UnmodifiableList<E> extends UnmodifiableCollection<E> implements List<E> {
    private final List<E> list;

    UnmodifiableList(List<E> list) {
        super(list);
        this.list = list;
    }

    public List<E> subList(int from, int to) {
        return new UnmodifiableList<>(list.subList(from, to));
    }

    public ListIterator<E> listIterator() {
        return listIterator(0);
    }

    public ListIterator<E> listIterator(int index) {
        ListIterator<E> cursor = list.listIterator(index);
        return new ListIterator<E>() {
            public boolean hasNext() {
                return cursor.hasNext();
            }
            public E next() {
                return cursor.next();
            }
            public boolean hasPrevious() {
                return cursor.hasPrevious();
            }
            public E previous() {
                return cursor.previous();
            }
            public int nextIndex() {
                return cursor.nextIndex();
            }
            public int previousIndex() {
                return cursor.previousIndex();
            }
            public void remove() {
                throw new UnsupportedOperationException();
            }
            public void set(E element) {
                throw new UnsupportedOperationException();
            }
            public void add(E element) {
                throw new UnsupportedOperationException();
            }
        };
    }

    public E get(int index) {
        return list.get(index);
    }

    public int indexOf(Object element) {
        return list.indexOf(element);
    }

    public int lastIndexOf(Object element) {
        return list.lastIndexOf(element);
    }

    public boolean equals(Object other) {
        return list.equals(other);
    }

    public int hashCode() {
        return list.hashCode();
    }

    public E set(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public void add(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public E remove(int index) {
        throw new UnsupportedOperationException();
    }

    public boolean addAll(int index, Collection<? extends E> others) {
        throw new UnsupportedOperationException();
    }

    public void replaceAll(UnaryOperator<E> operator) {
        throw new UnsupportedOperationException();
    }

    public void sort(Comparator<? super E> order) {
        throw new UnsupportedOperationException();
    }
}
