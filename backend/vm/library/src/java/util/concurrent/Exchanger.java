package java.util.concurrent;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A meeting point where two threads swap objects. */
public class Exchanger<V> {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition answered = lock.newCondition();
    private Offer<V> waiting;

    /** Holds the first thread's object, and then the second's. */
    private static final class Offer<V> {
        V item;
    }

    public V exchange(V item) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (waiting != null) {
                V theirs = waiting.item;
                waiting.item = item;
                waiting = null;
                answered.signalAll();
                return theirs;
            }
            Offer<V> mine = new Offer<>();
            mine.item = item;
            waiting = mine;
            try {
                while (waiting == mine) answered.await();
            } catch (InterruptedException interrupt) {
                if (waiting == mine) {
                    waiting = null;
                    throw interrupt;
                }
                Thread.currentThread().interrupt();
            }
            return mine.item;
        } finally {
            lock.unlock();
        }
    }
}
