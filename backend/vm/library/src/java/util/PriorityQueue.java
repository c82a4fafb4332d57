package java.util;

import java.io.Serializable;
import jdk.internal.util.SnapshotIterator;

/** A binary heap whose head is its least element. */
public class PriorityQueue<E> extends AbstractQueue<E> implements Serializable {
    private final ArrayList<E> heap = new ArrayList<>();
    private final Comparator<? super E> comparator;

    public PriorityQueue() {
        comparator = null;
    }

    public PriorityQueue(int capacity) {
        this(capacity, null);
    }

    public PriorityQueue(Comparator<? super E> comparator) {
        this.comparator = comparator;
    }

    public PriorityQueue(int capacity, Comparator<? super E> comparator) {
        if (capacity < 1) throw new IllegalArgumentException();
        this.comparator = comparator;
    }

    public PriorityQueue(PriorityQueue<? extends E> initial) { this((Collection<? extends E>) initial);
    }

    public PriorityQueue(SortedSet<? extends E> initial) { this((Collection<? extends E>) initial);
    }

    public PriorityQueue(Collection<? extends E> initial) {
        if (initial instanceof PriorityQueue) {
            comparator = ((PriorityQueue<E>) initial).comparator();
        } else {
            comparator = initial instanceof SortedSet ? ((SortedSet<E>) initial).comparator() : null;
        }
        for (E element : initial) heap.add(Objects.requireNonNull(element));
        for (int i = heap.size() / 2 - 1; i >= 0; i--) sink(i);
    }

    public Comparator<? super E> comparator() {
        return comparator;
    }

    public int size() {
        return heap.size();
    }

    public boolean offer(E element) {
        if (comparator == null) element = (E) (Comparable<?>) element;
        heap.add(Objects.requireNonNull(element));
        rise(heap.size() - 1);
        return true;
    }

    public E peek() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    public E poll() {
        return heap.isEmpty() ? null : removeAt(0);
    }

    public void clear() {
        heap.clear();
    }

    private E removeAt(int index) {
        E last = heap.removeLast();
        if (index == heap.size()) return last;
        E removed = heap.set(index, last);
        sink(index);
        rise(index);
        return removed;
    }

    private int compare(int i, int j) {
        return NaturalOrder.<E>ifNull(comparator).compare(heap.get(i), heap.get(j));
    }

    private void rise(int index) {
        for (; index > 0 && compare(index, (index - 1) / 2) < 0; index = (index - 1) / 2)
            Collections.swap(heap, index, (index - 1) / 2);
    }

    private void sink(int index) {
        for (int child = 2 * index + 1; child < heap.size(); index = child, child = 2 * index + 1) {
            if (child + 1 < heap.size() && compare(child, child + 1) > 0) child++;
            if (compare(index, child) <= 0) return;
            Collections.swap(heap, index, child);
        }
    }

    /** Goes through a copy, because a removal reorders the heap. */
    public Iterator<E> iterator() {
        return new SnapshotIterator<E>(heap.toArray()) {
            private int expected = heap.modCount;

            public E next() {
                heap.checkUnchanged(expected);
                return super.next();
            }
            protected void removeFromSource(E element) {
                heap.checkUnchanged(expected);
                int index = 0;
                while (heap.get(index) != element) index++;
                removeAt(index);
                expected = heap.modCount;
            }
        };
    }
}
