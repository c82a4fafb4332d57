package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import jdk.internal.misc.Unsafe;
import jdk.internal.util.SnapshotIterator;

/** A lock-free queue: a linked list that grows by compare-and-set and whose nodes are emptied the same way. */
public class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {
    private static final long ELEMENT = Unsafe.objectFieldOffset(Link.class, "element");
    private static final long NEXT = Unsafe.objectFieldOffset(Link.class, "next");

    /** No element comes before this node. It and the tail are only hints, so plain writes will do. */
    private volatile Link<E> head = new Link<>();
    private volatile Link<E> tail = head;

    /** A node; its element is null once it has been taken. */
    private static final class Link<E> {
        volatile E element;
        volatile Link<E> next;
    }

    public ConcurrentLinkedQueue() {}

    public ConcurrentLinkedQueue(Collection<? extends E> initial) {
        addAll(initial);
    }

    public boolean offer(E element) {
        Link<E> added = new Link<>();
        added.element = Objects.requireNonNull(element);
        Link<E> last = tail;
        while (!Unsafe.compareAndSetReference(last, NEXT, null, added)) last = last.next;
        tail = added;
        return true;
    }

    public E poll() {
        for (Link<E> link = head; link != null; link = link.next) {
            E element = link.element;
            if (element != null && Unsafe.compareAndSetReference(link, ELEMENT, element, null)) {
                head = link;
                return element;
            }
        }
        return null;
    }

    public E peek() {
        for (Link<E> link = head; link != null; link = link.next) {
            E element = link.element;
            if (element != null) return element;
        }
        return null;
    }

    public boolean remove(Object wanted) {
        for (Link<E> link = head; link != null; link = link.next) {
            E element = link.element;
            if (element != null && element.equals(wanted)
                    && Unsafe.compareAndSetReference(link, ELEMENT, element, null))
                return true;
        }
        return false;
    }

    public boolean isEmpty() {
        return peek() == null;
    }

    public int size() {
        return toArray().length;
    }

    public Object[] toArray() {
        ArrayList<E> elements = new ArrayList<>();
        for (Link<E> link = head; link != null; link = link.next) {
            E element = link.element;
            if (element != null) elements.add(element);
        }
        return elements.toArray();
    }

    public Iterator<E> iterator() {
        return new SnapshotIterator<E>(toArray()) {
            protected void removeFromSource(E element) {
                ConcurrentLinkedQueue.this.remove(element);
            }
        };
    }
}
