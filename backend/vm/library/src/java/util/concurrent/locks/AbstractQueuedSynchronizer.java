package java.util.concurrent.locks;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;
import jdk.internal.misc.Unsafe;

/** An int of state and a queue of parked threads, from which the locks, latches and semaphores are made. */
public abstract class AbstractQueuedSynchronizer extends AbstractOwnableSynchronizer {
    private static final long STATE = Unsafe.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");
    private static final long QUEUE = Unsafe.objectFieldOffset(AbstractQueuedSynchronizer.class, "queue");
    private static final long CLAIMED = Unsafe.objectFieldOffset(Waiter.class, "claimed");
    private static final long UNTIMED = -1;
    private static final Waiter[] NOBODY = {};

    private volatile int state;
    /** Oldest first. Never changed in place: a new array replaces it by compare-and-set. */
    private volatile Waiter[] queue = NOBODY;

    /** A thread that waits for the state or for a signal. */
    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        final boolean shared;
        /** Set before the last check that precedes parking, so that no wake-up is lost and few are spurious. */
        volatile boolean needsWakeup;
        /** On a condition: 1 once a signal, a timeout or an interrupt has won the race to end the wait. */
        volatile int claimed;
        /** On a condition: true once the waiter has moved to the synchroniser's queue. */
        volatile boolean transferred;

        Waiter(boolean shared) {
            this.shared = shared;
        }
    }

    protected AbstractQueuedSynchronizer() {}

    protected final int getState() {
        return state;
    }

    protected final void setState(int update) {
        state = update;
    }

    protected final boolean compareAndSetState(int expected, int update) {
        return Unsafe.compareAndSetInt(this, STATE, expected, update);
    }

    protected boolean tryAcquire(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryRelease(int amount) {
        throw new UnsupportedOperationException();
    }

    protected int tryAcquireShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean tryReleaseShared(int amount) {
        throw new UnsupportedOperationException();
    }

    protected boolean isHeldExclusively() {
        throw new UnsupportedOperationException();
    }

    public final void acquire(int amount) {
        if (!attempt(false, amount)) awaitTurn(enqueue(new Waiter(false)), amount, false, UNTIMED);
    }

    public final void acquireInterruptibly(int amount) throws InterruptedException {
        acquireOrGiveUp(false, amount, UNTIMED);
    }

    public final boolean tryAcquireNanos(int amount, long nanos) throws InterruptedException {
        return acquireOrGiveUp(false, amount, Math.max(0, nanos));
    }

    public final boolean release(int amount) {
        if (!tryRelease(amount)) return false;
        wakeFirst();
        return true;
    }

    public final void acquireShared(int amount) {
        if (!attempt(true, amount)) awaitTurn(enqueue(new Waiter(true)), amount, false, UNTIMED);
    }

    public final void acquireSharedInterruptibly(int amount) throws InterruptedException {
        acquireOrGiveUp(true, amount, UNTIMED);
    }

    public final boolean tryAcquireSharedNanos(int amount, long nanos) throws InterruptedException {
        return acquireOrGiveUp(true, amount, Math.max(0, nanos));
    }

    public final boolean releaseShared(int amount) {
        if (!tryReleaseShared(amount)) return false;
        wakeFirst();
        return true;
    }

    public final boolean hasQueuedThreads() {
        return queue.length > 0;
    }

    public final int getQueueLength() {
        return queue.length;
    }

    public final boolean isQueued(Thread thread) {
        for (Waiter waiter : queue) {
            if (waiter.thread == thread) return true;
        }
        return false;
    }

    public final boolean hasQueuedPredecessors() {
        Waiter[] waiters = queue;
        return waiters.length > 0 && waiters[0].thread != Thread.currentThread();
    }

    final boolean firstWaiterIsExclusive() {
        Waiter[] waiters = queue;
        return waiters.length > 0 && !waiters[0].shared;
    }

    public final boolean hasWaiters(ConditionObject condition) {
        return getWaitQueueLength(condition) > 0;
    }

    public final int getWaitQueueLength(ConditionObject condition) {
        if (condition.owner() != this) throw new IllegalArgumentException("Not owner");
        return condition.countWaiters();
    }

    private boolean attempt(boolean shared, int amount) {
        return shared ? tryAcquireShared(amount) >= 0 : tryAcquire(amount);
    }

    private boolean acquireOrGiveUp(boolean shared, int amount, long nanos) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        if (attempt(shared, amount)) return true;
        if (nanos != 0 && awaitTurn(enqueue(new Waiter(shared)), amount, true, nanos)) return true;
        if (Thread.interrupted()) throw new InterruptedException();
        return false;
    }

    /** Parks until the queued waiter is first and acquires, or gives up. An interrupt is left set for the caller. */
    private boolean awaitTurn(Waiter waiter, int amount, boolean interruptible, long nanos) {
        long deadline = nanos == UNTIMED ? 0 : System.nanoTime() + nanos;
        boolean acquired = false;
        boolean interrupted = false;
        try {
            while (true) {
                waiter.needsWakeup = true;
                acquired = queue[0] == waiter && attempt(waiter.shared, amount);
                if (acquired || !park(this, nanos != UNTIMED, deadline)) return acquired;
                interrupted |= Thread.interrupted();
                if (interrupted && interruptible) return false;
            }
        } finally {
            dequeue(waiter);
            // The next in line may be able to go on too, and a release meant for it may have come to this waiter.
            if (!acquired || waiter.shared || getExclusiveOwnerThread() != waiter.thread) wakeFirst();
            if (interrupted) waiter.thread.interrupt();
        }
    }

    /** False if the deadline has passed already. */
    private static boolean park(Object blocker, boolean timed, long deadline) {
        if (!timed) {
            LockSupport.park(blocker);
            return true;
        }
        long left = deadline - System.nanoTime();
        LockSupport.parkNanos(blocker, left);
        return left > 0;
    }

    private void wakeFirst() {
        Waiter[] waiters = queue;
        if (waiters.length == 0 || !waiters[0].needsWakeup) return;
        waiters[0].needsWakeup = false;
        LockSupport.unpark(waiters[0].thread);
    }

    private Waiter enqueue(Waiter waiter) {
        while (true) {
            Waiter[] before = queue;
            Waiter[] after = new Waiter[before.length + 1];
            System.arraycopy(before, 0, after, 0, before.length);
            after[before.length] = waiter;
            if (Unsafe.compareAndSetReference(this, QUEUE, before, after)) return waiter;
        }
    }

    private void dequeue(Waiter waiter) {
        while (true) {
            Waiter[] before = queue;
            int index = 0;
            while (before[index] != waiter) index++;
            Waiter[] after = new Waiter[before.length - 1];
            System.arraycopy(before, 0, after, 0, index);
            System.arraycopy(before, index + 1, after, index, after.length - index);
            if (Unsafe.compareAndSetReference(this, QUEUE, before, after)) return;
        }
    }

    /** A wait set; a signal moves its oldest thread to the synchroniser's queue. */
    public class ConditionObject implements Condition, Serializable {
        /** Guarded by the synchroniser. */
        private final ArrayList<Waiter> waiters = new ArrayList<>(0);

        public final void await() throws InterruptedException {
            awaitOrThrow(UNTIMED);
        }

        public final void awaitUninterruptibly() {
            awaitSignal(false, UNTIMED);
        }

        public final boolean await(long time, TimeUnit unit) throws InterruptedException {
            return awaitOrThrow(Math.max(0, unit.toNanos(time)));
        }

        public final long awaitNanos(long nanos) throws InterruptedException {
            long limit = Math.max(0, nanos);
            long start = System.nanoTime();
            awaitOrThrow(limit);
            return limit - (System.nanoTime() - start);
        }

        public final void signal() {
            checkHeld();
            while (!waiters.isEmpty()) {
                if (transfer(waiters.remove(0))) return;
            }
        }

        public final void signalAll() {
            checkHeld();
            while (!waiters.isEmpty()) transfer(waiters.remove(0));
        }

        private boolean awaitOrThrow(long nanos) throws InterruptedException {
            if (Thread.interrupted()) throw new InterruptedException();
            if (awaitSignal(true, nanos)) return true;
            if (Thread.interrupted()) throw new InterruptedException();
            return false;
        }

        /** True if a signal ended the wait. An interrupt is left set for the caller. */
        private boolean awaitSignal(boolean interruptible, long nanos) {
            checkHeld();
            long deadline = nanos == UNTIMED ? 0 : System.nanoTime() + nanos;
            Waiter waiter = new Waiter(false);
            waiters.add(waiter);
            int holds = getState();
            release(holds);
            boolean signalled = true;
            boolean interrupted = false;
            for (waiter.needsWakeup = true; !waiter.transferred; waiter.needsWakeup = true) {
                boolean timedOut = !park(this, nanos != UNTIMED && waiter.claimed == 0, deadline);
                interrupted |= Thread.interrupted();
                if ((timedOut || (interrupted && interruptible)) && transfer(waiter)) signalled = false;
            }
            awaitTurn(waiter, holds, false, UNTIMED);
            if (!signalled) waiters.remove(waiter);
            if (interrupted) waiter.thread.interrupt();
            return signalled;
        }

        private boolean transfer(Waiter waiter) {
            if (!Unsafe.compareAndSetInt(waiter, CLAIMED, 0, 1)) return false;
            enqueue(waiter);
            waiter.transferred = true;
            return true;
        }

        private void checkHeld() {
            if (!isHeldExclusively()) throw new IllegalMonitorStateException();
        }

        AbstractQueuedSynchronizer owner() {
            return AbstractQueuedSynchronizer.this;
        }

        int countWaiters() {
            checkHeld();
            int count = 0;
            for (Waiter waiter : waiters) {
                if (waiter.claimed == 0) count++;
            }
            return count;
        }
    }
}
