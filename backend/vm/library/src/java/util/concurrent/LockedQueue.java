package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import jdk.internal.util.SnapshotIterator;

/** Makes a plain queue into a blocking one with a lock and two conditions. */
abstract class LockedQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {
    final ReentrantLock lock;
    final Condition notEmpty;
    final Condition notFull;
    final Queue<E> elements;
    private final int capacity;

    LockedQueue(Queue<E> elements, int capacity, boolean fair) {
        if (capacity <= 0) throw new IllegalArgumentException();
        this.elements = elements;
        this.capacity = capacity;
        lock = new ReentrantLock(fair);
        notEmpty = lock.newCondition();
        notFull = lock.newCondition();
    }

    public boolean offer(E element) {
        Objects.requireNonNull(element);
        lock.lock();
        try {
            if (elements.size() == capacity) return false;
            elements.add(element);
            notEmpty.signal();
            return true;
        } finally {
            lock.unlock();
        }
    }

    public void put(E element) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!offer(element)) notFull.await();
        } finally {
            lock.unlock();
        }
    }

    public boolean offer(E element, long time, TimeUnit unit) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long nanos = unit.toNanos(time); !offer(element); nanos = notFull.awaitNanos(nanos)) {
                if (nanos <= 0) return false;
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    public E poll() {
        lock.lock();
        try {
            E head = elements.poll();
            if (head != null) notFull.signal();
            return head;
        } finally {
            lock.unlock();
        }
    }

    public E take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (elements.isEmpty()) notEmpty.await();
            return poll();
        } finally {
            lock.unlock();
        }
    }

    public E poll(long time, TimeUnit unit) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long nanos = unit.toNanos(time); elements.isEmpty() && nanos > 0;) nanos = notEmpty.awaitNanos(nanos);
            return poll();
        } finally {
            lock.unlock();
        }
    }

    public E peek() {
        lock.lock();
        try {
            return elements.peek();
        } finally {
            lock.unlock();
        }
    }

    public int size() {
        lock.lock();
        try {
            return elements.size();
        } finally {
            lock.unlock();
        }
    }

    public Object[] toArray() {
        lock.lock();
        try {
            return elements.toArray();
        } finally {
            lock.unlock();
        }
    }

    public boolean remove(Object element) {
        lock.lock();
        try {
            boolean removed = elements.remove(element);
            if (removed) notFull.signal();
            return removed;
        } finally {
            lock.unlock();
        }
    }

    public int remainingCapacity() {
        return capacity - size();
    }

    public int drainTo(Collection<? super E> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    public int drainTo(Collection<? super E> target, int limit) {
        if (target == this) throw new IllegalArgumentException();
        lock.lock();
        try {
            int moved = 0;
            for (E head; moved < limit && (head = poll()) != null; moved++) target.add(head);
            return moved;
        } finally {
            lock.unlock();
        }
    }

    public Iterator<E> iterator() {
        return new SnapshotIterator<E>(toArray()) {
            protected void removeFromSource(E element) {
                LockedQueue.this.remove(element);
            }
        };
    }
}
