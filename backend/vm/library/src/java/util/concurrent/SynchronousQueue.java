package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A blocking queue without room: each element passes straight from a giver to a taker. */
public class SynchronousQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {
    private static final long UNTIMED = -1;

    private final ReentrantLock lock = new ReentrantLock();
    /** Either all givers or all takers. */
    private final ArrayDeque<Party> waiting = new ArrayDeque<>();
    private final boolean fair;

    /** A waiting giver with its element, or a waiting taker without one. */
    private final class Party {
        final Condition met = lock.newCondition();
        E element;
        boolean done;
    }

    public SynchronousQueue() {
        this(false);
    }

    public SynchronousQueue(boolean fair) {
        this.fair = fair;
    }

    /** Gives the element, or takes one if it is null. Returns what passed, or null if no partner waits. */
    private E meetWaiting(E element) {
        lock.lock();
        try {
            Party partner = waiting.peek();
            if (partner == null || (partner.element == null) == (element == null)) return null;
            waiting.poll();
            if (element != null) partner.element = element;
            partner.done = true;
            partner.met.signal();
            return partner.element;
        } finally {
            lock.unlock();
        }
    }

    private E meet(E element, long nanos) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            E passed = meetWaiting(element);
            if (passed != null) return passed;
            Party me = new Party();
            me.element = element;
            if (fair) {
                waiting.addLast(me);
            } else {
                waiting.addFirst(me);
            }
            try {
                if (nanos == UNTIMED) {
                    me.met.await();
                } else {
                    me.met.awaitNanos(nanos);
                }
            } catch (InterruptedException interrupt) {
                if (!me.done) throw interrupt;
                Thread.currentThread().interrupt();
            } finally {
                if (!me.done) waiting.remove(me);
            }
            return me.done ? me.element : null;
        } finally {
            lock.unlock();
        }
    }

    public boolean offer(E element) {
        return meetWaiting(Objects.requireNonNull(element)) != null;
    }

    public void put(E element) throws InterruptedException {
        meet(Objects.requireNonNull(element), UNTIMED);
    }

    public boolean offer(E element, long time, TimeUnit unit) throws InterruptedException {
        return meet(Objects.requireNonNull(element), Math.max(0, unit.toNanos(time))) != null;
    }

    public E poll() {
        return meetWaiting(null);
    }

    public E take() throws InterruptedException {
        return meet(null, UNTIMED);
    }

    public E poll(long time, TimeUnit unit) throws InterruptedException {
        return meet(null, Math.max(0, unit.toNanos(time)));
    }

    public E peek() {
        return null;
    }

    public int size() {
        return 0;
    }

    public int remainingCapacity() {
        return 0;
    }

    /** The queue holds nothing; waiting givers keep their elements. */
    public void clear() {}

    public Iterator<E> iterator() {
        return Collections.emptyIterator();
    }

    public int drainTo(Collection<? super E> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    public int drainTo(Collection<? super E> target, int limit) {
        int moved = 0;
        for (E element; moved < limit && (element = poll()) != null; moved++) target.add(element);
        return moved;
    }
}
