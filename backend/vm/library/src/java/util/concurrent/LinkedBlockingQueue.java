package java.util.concurrent;

import java.util.Collection;
import java.util.LinkedList;

/** A blocking queue whose capacity is optional. */
public class LinkedBlockingQueue<E> extends LockedQueue<E> {
    public LinkedBlockingQueue() {
        this(Integer.MAX_VALUE);
    }

    public LinkedBlockingQueue(int capacity) {
        super(new LinkedList<E>(), capacity, false);
    }

    public LinkedBlockingQueue(Collection<? extends E> initial) {
        this();
        addAll(initial);
    }
}
