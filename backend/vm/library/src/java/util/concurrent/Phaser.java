package java.util.concurrent;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A reusable barrier whose parties may come and go. */
public class Phaser {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition advanced = lock.newCondition();
    /** Negative once the phaser has terminated. */
    private volatile int phase;
    private volatile int parties;
    private volatile int arrived;

    public Phaser() {}

    public Phaser(int parties) {
        if (parties < 0) throw new IllegalArgumentException("Illegal number of parties");
        this.parties = parties;
    }

    public int register() {
        return bulkRegister(1);
    }

    public int bulkRegister(int count) {
        if (count < 0) throw new IllegalArgumentException();
        lock.lock();
        try {
            if (phase >= 0) parties += count;
            return phase;
        } finally {
            lock.unlock();
        }
    }

    public int arrive() {
        return arrive(false);
    }

    public int arriveAndDeregister() {
        return arrive(true);
    }

    public int arriveAndAwaitAdvance() {
        return awaitAdvance(arrive(false));
    }

    private int arrive(boolean leaving) {
        lock.lock();
        try {
            int current = phase;
            if (current < 0) return current;
            if (arrived == parties)
                throw new IllegalStateException("Attempted arrival of unregistered party for " + this);
            if (leaving) {
                parties--;
            } else {
                arrived++;
            }
            if (arrived == parties) {
                boolean last = onAdvance(current, parties);
                int next = (current + 1) & Integer.MAX_VALUE;
                arrived = 0;
                phase = last ? next | Integer.MIN_VALUE : next;
                advanced.signalAll();
            }
            return current;
        } finally {
            lock.unlock();
        }
    }

    public int awaitAdvance(int from) {
        if (from < 0) return from;
        lock.lock();
        try {
            while (phase == from) advanced.awaitUninterruptibly();
            return phase;
        } finally {
            lock.unlock();
        }
    }

    public int awaitAdvanceInterruptibly(int from) throws InterruptedException {
        if (from < 0) return from;
        lock.lock();
        try {
            while (phase == from) advanced.await();
            return phase;
        } finally {
            lock.unlock();
        }
    }

    public void forceTermination() {
        lock.lock();
        try {
            phase |= Integer.MIN_VALUE;
            advanced.signalAll();
        } finally {
            lock.unlock();
        }
    }

    protected boolean onAdvance(int phase, int registeredParties) {
        return registeredParties == 0;
    }

    public final int getPhase() {
        return phase;
    }

    public boolean isTerminated() {
        return phase < 0;
    }

    public int getRegisteredParties() {
        return parties;
    }

    public int getArrivedParties() {
        return arrived;
    }

    public int getUnarrivedParties() {
        lock.lock();
        try {
            return parties - arrived;
        } finally {
            lock.unlock();
        }
    }

    public String toString() {
        return super.toString() + "[phase = " + phase + " parties = " + parties + " arrived = " + arrived + "]";
    }
}
