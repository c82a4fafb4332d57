package java.util.concurrent;

import java.util.ArrayDeque;

/** A blocking queue with a fixed capacity. */
public class ArrayBlockingQueue<E> extends LockedQueue<E> {
    public ArrayBlockingQueue(int capacity) {
        this(capacity, false);
    }

    public ArrayBlockingQueue(int capacity, boolean fair) {
        super(new ArrayDeque<E>(), capacity, fair);
    }
}
