package java.util;

/** A view of a list from its end. */
final class ReversedList<E> extends AbstractList<E> {
    private final List<E> list;

    ReversedList(List<E> list) {
        this.list = list;
    }

    public int size() {
        return list.size();
    }

    public E get(int index) {
        return list.get(mirror(index));
    }

    public E set(int index, E element) {
        return list.set(mirror(index), element);
    }

    public void add(int index, E element) {
        list.add(size() - index, element);
    }

    public E remove(int index) {
        return list.remove(mirror(index));
    }

    private int mirror(int index) {
        return size() - 1 - Objects.checkIndex(index, size());
    }
}
