package java.util;

/** The throwing operations of a queue in terms of offer, poll and peek. */
public abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {
    protected AbstractQueue() {}

    public boolean add(E element) {
        if (!offer(element)) throw new IllegalStateException("Queue full");
        return true;
    }

    public E remove() {
        return present(poll());
    }

    public E element() {
        return present(peek());
    }

    public void clear() {
        while (poll() != null) continue;
    }

    private E present(E head) {
        if (head == null) throw new NoSuchElementException();
        return head;
    }
}
