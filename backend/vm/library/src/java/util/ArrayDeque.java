package java.util;

import java.io.Serializable;

/** A double-ended queue in a circular array. */
public class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {
    private final Ring<E> ring = new Ring<>();

    /** The storage, as a list so that it brings its iterators along. */
    private static final class Ring<E> extends AbstractList<E> {
        /** The length is a power of two. */
        private Object[] slots = new Object[16];
        private int head;
        private int size;

        private int slot(int index) {
            return (head + index) & (slots.length - 1);
        }

        public int size() {
            return size;
        }

        public E get(int index) {
            return (E) slots[slot(Objects.checkIndex(index, size))];
        }

        void insert(E element, boolean atHead) {
            Objects.requireNonNull(element);
            if (size == slots.length) grow();
            if (atHead) head = slot(-1);
            slots[slot(atHead ? 0 : size)] = element;
            size++;
            modCount++;
        }

        private void grow() {
            Object[] larger = new Object[2 * size];
            System.arraycopy(slots, head, larger, 0, size - head);
            System.arraycopy(slots, 0, larger, size - head, head);
            slots = larger;
            head = 0;
        }

        public E remove(int index) {
            E removed = get(index);
            if (index == 0) {
                slots[head] = null;
                head = slot(1);
            } else {
                for (int i = index + 1; i < size; i++) slots[slot(i - 1)] = slots[slot(i)];
                slots[slot(size - 1)] = null;
            }
            size--;
            modCount++;
            return removed;
        }
    }

    public ArrayDeque() {}

    /** The expected size is only a hint; the array grows as needed. */
    public ArrayDeque(int expectedSize) {}

    public ArrayDeque(Collection<? extends E> initial) {
        addAll(initial);
    }

    public int size() {
        return ring.size();
    }

    public void addFirst(E element) {
        ring.insert(element, true);
    }

    public boolean offerFirst(E element) {
        addFirst(element);
        return true;
    }

    public E removeFirst() {
        return ring.removeFirst();
    }

    public E pollFirst() {
        return ring.size() == 0 ? null : ring.remove(0);
    }

    public E getFirst() {
        return ring.getFirst();
    }

    public E peekFirst() {
        return ring.size() == 0 ? null : ring.get(0);
    }

    public boolean removeFirstOccurrence(Object element) {
        int index = ring.indexOf(element);
        if (index >= 0) ring.remove(index);
        return index >= 0;
    }

    public void addLast(E element) {
        ring.insert(element, false);
    }

    public boolean offerLast(E element) {
        addLast(element);
        return true;
    }

    public E removeLast() {
        return ring.removeLast();
    }

    public E pollLast() {
        return ring.size() == 0 ? null : ring.remove(ring.size() - 1);
    }

    public E getLast() {
        return ring.getLast();
    }

    public E peekLast() {
        return ring.size() == 0 ? null : ring.get(ring.size() - 1);
    }

    public boolean removeLastOccurrence(Object element) {
        int index = ring.lastIndexOf(element);
        if (index >= 0) ring.remove(index);
        return index >= 0;
    }

    public boolean add(E element) {
        return offerLast(element);
    }

    public boolean offer(E element) {
        return offerLast(element);
    }

    public E remove() {
        return removeFirst();
    }

    public E pop() {
        return removeFirst();
    }

    public E poll() {
        return pollFirst();
    }

    public E element() {
        return getFirst();
    }

    public E peek() {
        return peekFirst();
    }

    public void push(E element) {
        addFirst(element);
    }

    public Iterator<E> iterator() {
        return ring.iterator();
    }

    public Iterator<E> descendingIterator() {
        return ring.reversed().iterator();
    }

    public ArrayDeque<E> clone() {
        return new ArrayDeque<E>(this);
    }
}
