package java.util.concurrent;

import java.util.PriorityQueue;

/** An unbounded blocking queue that hands out an element only when it is due. */
public class DelayQueue<E extends Delayed> extends LockedQueue<E> {
    public DelayQueue() {
        super(new PriorityQueue<E>(), Integer.MAX_VALUE, false);
    }

    public boolean add(E element) {
        return offer(element);
    }

    public void put(E element) {
        offer(element);
    }

    public boolean offer(E element) {
        lock.lock();
        try {
            elements.add(element);
            // The new element may be due before the one that the takers sleep for.
            notEmpty.signalAll();
            return true;
        } finally {
            lock.unlock();
        }
    }

    // These two exist for their descriptors, which have Delayed where the inherited ones have Object.
    public E peek() {
        return super.peek();
    }

    public E remove() {
        return super.remove();
    }

    public E poll() {
        lock.lock();
        try {
            return nanosUntilDue() > 0 ? null : elements.poll();
        } finally {
            lock.unlock();
        }
    }

    public E take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long delay = nanosUntilDue(); delay > 0; delay = nanosUntilDue()) {
                if (elements.isEmpty()) {
                    notEmpty.await();
                } else {
                    notEmpty.awaitNanos(delay);
                }
            }
            return elements.poll();
        } finally {
            lock.unlock();
        }
    }

    public E poll(long time, TimeUnit unit) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            long left = unit.toNanos(time);
            for (long delay = nanosUntilDue(); delay > 0; delay = nanosUntilDue()) {
                if (left <= 0) return null;
                long nap = Math.min(left, delay);
                left -= nap - notEmpty.awaitNanos(nap);
            }
            return elements.poll();
        } finally {
            lock.unlock();
        }
    }

    public void clear() {
        lock.lock();
        try {
            elements.clear();
        } finally {
            lock.unlock();
        }
    }

    public int remainingCapacity() {
        return Integer.MAX_VALUE;
    }

    private long nanosUntilDue() {
        return elements.isEmpty() ? Long.MAX_VALUE : elements.peek().getDelay(TimeUnit.NANOSECONDS);
    }
}
