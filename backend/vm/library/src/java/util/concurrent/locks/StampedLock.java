package java.util.concurrent.locks;

import java.util.concurrent.Semaphore;

/** A read-write lock with optimistic reads. A stamp is the number of writes begun and ended so far. */
public class StampedLock {
    private static final int ALL_READERS = 1 << 16;

    /** A reader takes one permit and a writer all of them, so the lock has no owner and is not reentrant. */
    private final Semaphore permits = new Semaphore(ALL_READERS, true);
    /** Odd while a writer is inside, and never 0. */
    private volatile long version = 2;

    public long writeLock() {
        permits.acquireUninterruptibly(ALL_READERS);
        return ++version;
    }

    public long tryWriteLock() {
        return permits.tryAcquire(ALL_READERS) ? ++version : 0;
    }

    public long readLock() {
        permits.acquireUninterruptibly();
        return version;
    }

    public long tryReadLock() {
        return permits.tryAcquire() ? version : 0;
    }

    public long tryOptimisticRead() {
        long stamp = version;
        return stamp % 2 == 0 ? stamp : 0;
    }

    public boolean validate(long stamp) {
        return stamp == version;
    }

    public void unlockWrite(long stamp) {
        if (stamp != version || !isWriteLocked()) throw new IllegalMonitorStateException();
        version++;
        permits.release(ALL_READERS);
    }

    public void unlockRead(long stamp) {
        if (stamp != version || !isReadLocked()) throw new IllegalMonitorStateException();
        permits.release();
    }

    public void unlock(long stamp) {
        if (stamp % 2 == 0) {
            unlockRead(stamp);
        } else {
            unlockWrite(stamp);
        }
    }

    public boolean isWriteLocked() {
        return version % 2 == 1;
    }

    public boolean isReadLocked() {
        return !isWriteLocked() && permits.availablePermits() < ALL_READERS;
    }
}
