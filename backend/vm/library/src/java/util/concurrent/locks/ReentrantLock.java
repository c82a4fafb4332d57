package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A lock that its owner may take again. */
public class ReentrantLock implements Lock, Serializable {
    private final Sync sync;

    /** The state is the number of holds. */
    private static final class Sync extends AbstractQueuedSynchronizer {
        final boolean fair;

        Sync(boolean fair) {
            this.fair = fair;
        }

        boolean take(int holds, boolean respectQueue) {
            if (isHeldExclusively()) {
                setState(getState() + holds);
                return true;
            }
            if ((respectQueue && hasQueuedPredecessors()) || !compareAndSetState(0, holds)) return false;
            setExclusiveOwnerThread(Thread.currentThread());
            return true;
        }

        protected boolean tryAcquire(int holds) {
            return take(holds, fair);
        }

        protected boolean tryRelease(int holds) {
            if (!isHeldExclusively()) throw new IllegalMonitorStateException();
            int left = getState() - holds;
            if (left == 0) setExclusiveOwnerThread(null);
            setState(left);
            return left == 0;
        }

        protected boolean isHeldExclusively() {
            return getExclusiveOwnerThread() == Thread.currentThread();
        }
    }

    public ReentrantLock() {
        this(false);
    }

    public ReentrantLock(boolean fair) {
        sync = new Sync(fair);
    }

    public void lock() {
        sync.acquire(1);
    }

    public void lockInterruptibly() throws InterruptedException {
        sync.acquireInterruptibly(1);
    }

    public boolean tryLock() {
        return sync.take(1, false);
    }

    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return sync.tryAcquireNanos(1, unit.toNanos(time));
    }

    public void unlock() {
        sync.release(1);
    }

    public Condition newCondition() {
        return sync.new ConditionObject();
    }

    public int getHoldCount() {
        return sync.isHeldExclusively() ? sync.getState() : 0;
    }

    public boolean isHeldByCurrentThread() {
        return sync.isHeldExclusively();
    }

    public boolean isLocked() {
        return sync.getState() != 0;
    }

    public final boolean isFair() {
        return sync.fair;
    }

    protected Thread getOwner() {
        return sync.getExclusiveOwnerThread();
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final boolean hasQueuedThread(Thread thread) {
        return sync.isQueued(thread);
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }

    public boolean hasWaiters(Condition condition) {
        return getWaitQueueLength(condition) > 0;
    }

    public int getWaitQueueLength(Condition condition) {
        return sync.getWaitQueueLength((AbstractQueuedSynchronizer.ConditionObject) condition);
    }

    public String toString() {
        Thread owner = getOwner();
        return super.toString() + (owner == null ? "[Unlocked]" : "[Locked by thread " + owner.getName() + "]");
    }
}
