package java.util.concurrent;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A meeting point for a fixed number of threads, usable again and again. */
public class CyclicBarrier {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition roundOver = lock.newCondition();
    private final int parties;
    private final Runnable action;
    private volatile Round round = new Round();

    /** One use of the barrier. */
    private static final class Round {
        volatile int waiting;
        volatile boolean broken;
    }

    public CyclicBarrier(int parties) {
        this(parties, null);
    }

    public CyclicBarrier(int parties, Runnable action) {
        if (parties <= 0) throw new IllegalArgumentException();
        this.parties = parties;
        this.action = action;
    }

    public int getParties() {
        return parties;
    }

    public int getNumberWaiting() {
        return round.waiting;
    }

    public boolean isBroken() {
        return round.broken;
    }

    public int await() throws InterruptedException, BrokenBarrierException {
        return arrive(false, 0);
    }

    public int await(long time, TimeUnit unit) throws InterruptedException, BrokenBarrierException, TimeoutException {
        int index = arrive(true, unit.toNanos(time));
        if (index < 0) throw new TimeoutException();
        return index;
    }

    public void reset() {
        lock.lock();
        try {
            breakRound();
            round = new Round();
        } finally {
            lock.unlock();
        }
    }

    /** The number of parties that were still to come, or -1 on a timeout. */
    private int arrive(boolean timed, long nanos) throws InterruptedException, BrokenBarrierException {
        lock.lock();
        Round mine = round;
        try {
            if (mine.broken) throw new BrokenBarrierException();
            if (Thread.interrupted()) throw new InterruptedException();
            int index = parties - ++mine.waiting;
            if (index == 0) {
                if (action != null) action.run();
                round = new Round();
                roundOver.signalAll();
            }
            while (round == mine && !mine.broken) {
                if (timed && nanos <= 0) return -1;
                try {
                    if (timed) {
                        nanos = roundOver.awaitNanos(nanos);
                    } else {
                        roundOver.await();
                    }
                } catch (InterruptedException interrupt) {
                    if (round == mine && !mine.broken) throw interrupt;
                    Thread.currentThread().interrupt();
                }
            }
            if (mine.broken) throw new BrokenBarrierException();
            return index;
        } finally {
            // Whoever leaves an unfinished round, for any reason, breaks it for all.
            if (round == mine) breakRound();
            lock.unlock();
        }
    }

    private void breakRound() {
        round.broken = true;
        round.waiting = 0;
        roundOver.signalAll();
    }
}
