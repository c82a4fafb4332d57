package java.util.concurrent;

import java.util.concurrent.atomic.AtomicLong;

/** A pool whose queue holds each task back until it is due. */
public class ScheduledThreadPoolExecutor extends ThreadPoolExecutor implements ScheduledExecutorService {
    private final AtomicLong nextSequence = new AtomicLong();

    public ScheduledThreadPoolExecutor(int coreSize) {
        this(coreSize, Executors.defaultThreadFactory());
    }

    public ScheduledThreadPoolExecutor(int coreSize, ThreadFactory factory) {
        super(coreSize, Integer.MAX_VALUE, 10, TimeUnit.MILLISECONDS, (BlockingQueue) new DelayQueue<Delayed>(),
                factory);
    }

    public void execute(Runnable task) {
        schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return enqueue(new Timed<V>(task, unit.toNanos(delay), 0, false));
    }

    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
        if (period <= 0) throw new IllegalArgumentException();
        return enqueue(new Timed<Object>(Executors.callable(task), unit.toNanos(delay), unit.toNanos(period), true));
    }

    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long pause, TimeUnit unit) {
        if (pause <= 0) throw new IllegalArgumentException();
        return enqueue(new Timed<Object>(Executors.callable(task), unit.toNanos(delay), unit.toNanos(pause), false));
    }

    private <V> ScheduledFuture<V> enqueue(Timed<V> task) {
        if (!admit(task, false)) reject(task);
        return task;
    }

    /** Tasks that run once still run; repeating ones are cancelled. */
    public void shutdown() {
        lock.lock();
        try {
            for (Runnable queued : getQueue()) {
                Timed<?> task = (Timed<?>) queued;
                if (task.period > 0) task.cancel(false);
            }
            super.shutdown();
        } finally {
            lock.unlock();
        }
    }

    /** A task with the time at which it is due. */
    private final class Timed<V> extends FutureTask<V> implements ScheduledFuture<V> {
        /** 0 for a task that runs once. */
        final long period;
        private final boolean fixedRate;
        private final long sequence = nextSequence.getAndIncrement();
        private volatile long due;

        Timed(Callable<V> task, long delay, long period, boolean fixedRate) {
            super(task);
            this.period = period;
            this.fixedRate = fixedRate;
            due = System.nanoTime() + Math.clamp(delay, 0, Long.MAX_VALUE / 2);
        }

        public long getDelay(TimeUnit unit) {
            return unit.convert(due - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        public int compareTo(Delayed other) {
            if (!(other instanceof Timed))
                return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
            Timed<?> task = (Timed<?>) other;
            return Long.signum(due != task.due ? due - task.due : sequence - task.sequence);
        }

        public void run() {
            if (period == 0) {
                super.run();
            } else if (runAndReset()) {
                due = (fixedRate ? due : System.nanoTime()) + period;
                if (!admit(this, false)) cancel(false);
            }
        }

        protected void done() {
            if (isCancelled() && getQueue().remove(this)) wakeIdleWorkers();
        }
    }
}
