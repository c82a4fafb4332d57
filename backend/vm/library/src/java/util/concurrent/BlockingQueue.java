package java.util.concurrent;

import java.util.Collection;
import java.util.Queue;

/** A queue that can wait for an element or for room. */
public interface BlockingQueue<E> extends Queue<E> {
    void put(E element) throws InterruptedException;

    boolean offer(E element, long time, TimeUnit unit) throws InterruptedException;

    E take() throws InterruptedException;

    E poll(long time, TimeUnit unit) throws InterruptedException;

    int remainingCapacity();

    int drainTo(Collection<? super E> target);

    int drainTo(Collection<? super E> target, int limit);
}
