package java.util;

import java.util.concurrent.atomic.AtomicInteger;

/** One thread that runs tasks when they are due. Like the JDK's, it waits on a monitor. */
public class Timer {
    private static final AtomicInteger TIMERS = new AtomicInteger();

    /** Also the lock of the timer. */
    private final PriorityQueue<TimerTask> queue = new PriorityQueue<>(new Comparator<TimerTask>() {
        public int compare(TimerTask a, TimerTask b) {
            return Long.compare(a.due, b.due);
        }
    });
    private boolean cancelled;

    public Timer() {
        this(false);
    }

    public Timer(boolean daemon) {
        this("Timer-" + TIMERS.getAndIncrement(), daemon);
    }

    public Timer(String name) {
        this(name, false);
    }

    public Timer(String name, boolean daemon) {
        Thread thread = new Thread(name) {
            public void run() {
                try {
                    for (TimerTask task = nextDue(); task != null; task = nextDue()) task.run();
                } finally {
                    cancel();
                }
            }
        };
        thread.setDaemon(daemon);
        thread.start();
    }

    public void schedule(TimerTask task, long delay) {
        add(task, delay, 0, false);
    }

    public void schedule(TimerTask task, long delay, long period) {
        add(task, delay, positive(period), false);
    }

    public void scheduleAtFixedRate(TimerTask task, long delay, long period) {
        add(task, delay, positive(period), true);
    }

    public void cancel() {
        synchronized (queue) {
            cancelled = true;
            queue.clear();
            queue.notify();
        }
    }

    private static long positive(long period) {
        if (period <= 0) throw new IllegalArgumentException("Non-positive period.");
        return period;
    }

    private void add(TimerTask task, long delay, long period, boolean fixedRate) {
        if (delay < 0) throw new IllegalArgumentException("Negative delay.");
        synchronized (queue) {
            if (cancelled) throw new IllegalStateException("Timer already cancelled.");
            if (task.used.getAndSet(true)) throw new IllegalStateException("Task already scheduled or cancelled");
            task.due = System.currentTimeMillis() + delay;
            task.period = period;
            task.fixedRate = fixedRate;
            task.pending.set(true);
            queue.add(task);
            queue.notify();
        }
    }

    /** Null once the timer is cancelled. */
    private TimerTask nextDue() {
        synchronized (queue) {
            while (!cancelled) {
                TimerTask task = queue.peek();
                long now = System.currentTimeMillis();
                if (task == null || task.due > now) {
                    try {
                        queue.wait(task == null ? 0 : task.due - now);
                    } catch (InterruptedException ignored) {
                        // Only cancel ends a timer.
                    }
                    continue;
                }
                queue.poll();
                if (task.period == 0 && task.pending.getAndSet(false)) return task;
                if (task.pending.get()) {
                    task.due = (task.fixedRate ? task.due : now) + task.period;
                    queue.add(task);
                    return task;
                }
            }
            return null;
        }
    }
}
