package java.util.concurrent;

import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.NoSuchElementException;
import java.util.function.Supplier;

/** A blocking deque whose capacity is optional. What it does at its far end, it does under the queue's lock. */
public class LinkedBlockingDeque<E> extends LockedQueue<E> implements BlockingDeque<E> {
    private final Deque<E> deque = (Deque<E>) elements;

    public LinkedBlockingDeque() {
        this(Integer.MAX_VALUE);
    }

    public LinkedBlockingDeque(int capacity) {
        super(new LinkedList<E>(), capacity, false);
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    public boolean offerFirst(E element) {
        return locked(() -> offer(element) && deque.offerFirst(deque.removeLast()));
    }

    public boolean offerLast(E element) {
        return offer(element);
    }

    public void addFirst(E element) {
        if (!offerFirst(element)) throw new IllegalStateException("Deque full");
    }

    public void addLast(E element) {
        if (!offer(element)) throw new IllegalStateException("Deque full");
    }

    public void push(E element) {
        addFirst(element);
    }

    public void putFirst(E element) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (!offerFirst(element)) notFull.await();
        } finally {
            lock.unlock();
        }
    }

    public void putLast(E element) throws InterruptedException {
        put(element);
    }

    public E pollFirst() {
        return poll();
    }

    public E pollLast() {
        return locked(() -> {
            if (!deque.isEmpty()) notFull.signal();
            return deque.pollLast();
        });
    }

    public E takeFirst() throws InterruptedException {
        return take();
    }

    public E takeLast() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (deque.isEmpty()) notEmpty.await();
            return pollLast();
        } finally {
            lock.unlock();
        }
    }

    public E removeFirst() {
        return remove();
    }

    public E removeLast() {
        E last = pollLast();
        if (last == null) throw new NoSuchElementException();
        return last;
    }

    public E pop() {
        return remove();
    }

    public E peekFirst() {
        return peek();
    }

    public E peekLast() {
        return locked(deque::peekLast);
    }

    public E getFirst() {
        return element();
    }

    public E getLast() {
        return locked(deque::getLast);
    }

    public boolean removeFirstOccurrence(Object element) {
        return remove(element);
    }

    public boolean removeLastOccurrence(Object element) {
        return locked(() -> {
            notFull.signal();
            return deque.removeLastOccurrence(element);
        });
    }

    public Iterator<E> descendingIterator() {
        return new LinkedList<E>(this).descendingIterator();
    }
}
