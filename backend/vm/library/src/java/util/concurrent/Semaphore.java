package java.util.concurrent;

import java.io.Serializable;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** A number of permits that threads take and give. */
public class Semaphore implements Serializable {
    private final Sync sync;

    /** The state is the number of permits. */
    private static final class Sync extends AbstractQueuedSynchronizer {
        final boolean fair;

        Sync(int permits, boolean fair) {
            setState(permits);
            this.fair = fair;
        }

        int permits() {
            return getState();
        }

        boolean take(int wanted) {
            while (true) {
                int permits = getState();
                if (permits < wanted) return false;
                if (compareAndSetState(permits, permits - wanted)) return true;
            }
        }

        int drain() {
            while (true) {
                int permits = getState();
                if (compareAndSetState(permits, 0)) return permits;
            }
        }

        protected int tryAcquireShared(int wanted) {
            return !(fair && hasQueuedPredecessors()) && take(wanted) ? 1 : -1;
        }

        protected boolean tryReleaseShared(int given) {
            while (true) {
                int permits = getState();
                if (permits + given < permits) throw new Error("Maximum permit count exceeded");
                if (compareAndSetState(permits, permits + given)) return true;
            }
        }
    }

    public Semaphore(int permits) {
        this(permits, false);
    }

    public Semaphore(int permits, boolean fair) {
        sync = new Sync(permits, fair);
    }

    public void acquire() throws InterruptedException {
        acquire(1);
    }

    public void acquire(int permits) throws InterruptedException {
        sync.acquireSharedInterruptibly(checked(permits));
    }

    public void acquireUninterruptibly() {
        acquireUninterruptibly(1);
    }

    public void acquireUninterruptibly(int permits) {
        sync.acquireShared(checked(permits));
    }

    public boolean tryAcquire() {
        return tryAcquire(1);
    }

    public boolean tryAcquire(int permits) {
        return sync.take(checked(permits));
    }

    public boolean tryAcquire(long time, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, time, unit);
    }

    public boolean tryAcquire(int permits, long time, TimeUnit unit) throws InterruptedException {
        return sync.tryAcquireSharedNanos(checked(permits), unit.toNanos(time));
    }

    public void release() {
        release(1);
    }

    public void release(int permits) {
        sync.releaseShared(checked(permits));
    }

    public int availablePermits() {
        return sync.permits();
    }

    public int drainPermits() {
        return sync.drain();
    }

    public boolean isFair() {
        return sync.fair;
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }

    public String toString() {
        return super.toString() + "[Permits = " + availablePermits() + "]";
    }

    private static int checked(int permits) {
        if (permits < 0) throw new IllegalArgumentException();
        return permits;
    }
}
