package java.util.concurrent;

import java.util.Comparator;
import java.util.PriorityQueue;

/** An unbounded blocking queue whose head is its least element. */
public class PriorityBlockingQueue<E> extends LockedQueue<E> {
    public PriorityBlockingQueue() {
        this(1);
    }

    public PriorityBlockingQueue(int initialCapacity) {
        this(initialCapacity, null);
    }

    public PriorityBlockingQueue(int initialCapacity, Comparator<? super E> order) {
        super(new PriorityQueue<E>(initialCapacity, order), Integer.MAX_VALUE, false);
    }

    public int remainingCapacity() {
        return Integer.MAX_VALUE;
    }
}
