package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;

/** A read lock and a write lock, both reentrant. A writer may also read; a reader cannot start writing. */
public class ReentrantReadWriteLock implements ReadWriteLock, Serializable {
    private final Sync sync;
    private final ReadLock readLock;
    private final WriteLock writeLock;

    /** The state has the read holds in its upper half and the write holds in its lower half. */
    private static final class Sync extends AbstractQueuedSynchronizer {
        private static final int READER = 1 << 16;
        private static final int MAX_HOLDS = READER - 1;

        final boolean fair;
        private final ThreadLocal<Integer> ownReads = new ThreadLocal<>();

        Sync(boolean fair) {
            this.fair = fair;
        }

        int reads() {
            return getState() >>> 16;
        }

        int writes() {
            return getState() & MAX_HOLDS;
        }

        int ownReads() {
            Integer count = ownReads.get();
            return count == null ? 0 : count;
        }

        boolean takeWrite(int holds, boolean respectQueue) {
            if (isHeldExclusively()) {
                if (writes() == MAX_HOLDS) throw new Error("Maximum lock count exceeded");
                setState(getState() + holds);
                return true;
            }
            if ((respectQueue && hasQueuedPredecessors()) || !compareAndSetState(0, holds)) return false;
            setExclusiveOwnerThread(Thread.currentThread());
            return true;
        }

        boolean takeRead(boolean respectQueue) {
            int own = ownReads();
            // A thread that holds the lock already must not queue behind a writer who waits for it.
            boolean newcomer = own == 0 && !isHeldExclusively();
            if (respectQueue && newcomer && (fair ? hasQueuedPredecessors() : firstWaiterIsExclusive())) return false;
            while (true) {
                int state = getState();
                if ((state & MAX_HOLDS) != 0 && !isHeldExclusively()) return false;
                if (state >>> 16 == MAX_HOLDS) throw new Error("Maximum lock count exceeded");
                if (compareAndSetState(state, state + READER)) break;
            }
            ownReads.set(own + 1);
            return true;
        }

        protected boolean tryAcquire(int holds) {
            return takeWrite(holds, fair);
        }

        protected int tryAcquireShared(int unused) {
            return takeRead(true) ? 1 : -1;
        }

        protected boolean tryRelease(int holds) {
            if (!isHeldExclusively()) throw new IllegalMonitorStateException();
            int left = getState() - holds;
            boolean free = (left & MAX_HOLDS) == 0;
            if (free) setExclusiveOwnerThread(null);
            setState(left);
            return free;
        }

        protected boolean tryReleaseShared(int unused) {
            int own = ownReads();
            if (own == 0) throw new IllegalMonitorStateException("the current thread does not hold the read lock");
            if (own == 1) {
                ownReads.remove();
            } else {
                ownReads.set(own - 1);
            }
            while (true) {
                int state = getState();
                if (compareAndSetState(state, state - READER)) return state == READER;
            }
        }

        protected boolean isHeldExclusively() {
            return getExclusiveOwnerThread() == Thread.currentThread();
        }
    }

    public ReentrantReadWriteLock() {
        this(false);
    }

    public ReentrantReadWriteLock(boolean fair) {
        sync = new Sync(fair);
        readLock = new ReadLock(this);
        writeLock = new WriteLock(this);
    }

    public ReadLock readLock() {
        return readLock;
    }

    public WriteLock writeLock() {
        return writeLock;
    }

    public final boolean isFair() {
        return sync.fair;
    }

    public int getReadLockCount() {
        return sync.reads();
    }

    public int getReadHoldCount() {
        return sync.ownReads();
    }

    public int getWriteHoldCount() {
        return writeLock.getHoldCount();
    }

    public boolean isWriteLocked() {
        return sync.writes() != 0;
    }

    public boolean isWriteLockedByCurrentThread() {
        return sync.isHeldExclusively();
    }

    public final boolean hasQueuedThreads() {
        return sync.hasQueuedThreads();
    }

    public final int getQueueLength() {
        return sync.getQueueLength();
    }

    /** The shared half. */
    public static class ReadLock implements Lock, Serializable {
        private final Sync sync;

        protected ReadLock(ReentrantReadWriteLock pair) {
            sync = pair.sync;
        }

        public void lock() {
            sync.acquireShared(1);
        }

        public void lockInterruptibly() throws InterruptedException {
            sync.acquireSharedInterruptibly(1);
        }

        public boolean tryLock() {
            return sync.takeRead(false);
        }

        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            return sync.tryAcquireSharedNanos(1, unit.toNanos(time));
        }

        public void unlock() {
            sync.releaseShared(1);
        }

        public Condition newCondition() {
            throw new UnsupportedOperationException();
        }
    }

    /** The exclusive half. */
    public static class WriteLock implements Lock, Serializable {
        private final Sync sync;

        protected WriteLock(ReentrantReadWriteLock pair) {
            sync = pair.sync;
        }

        public void lock() {
            sync.acquire(1);
        }

        public void lockInterruptibly() throws InterruptedException {
            sync.acquireInterruptibly(1);
        }

        public boolean tryLock() {
            return sync.takeWrite(1, false);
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

        public boolean isHeldByCurrentThread() {
            return sync.isHeldExclusively();
        }

        public int getHoldCount() {
            return sync.isHeldExclusively() ? sync.writes() : 0;
        }
    }
}
