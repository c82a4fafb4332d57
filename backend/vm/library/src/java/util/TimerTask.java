package java.util;

import java.util.concurrent.atomic.AtomicBoolean;

/** Work for a Timer. */
public abstract class TimerTask implements Runnable {
    /** True from scheduling until the task is cancelled or its only run begins. */
    final AtomicBoolean pending = new AtomicBoolean();
    /** True once the task has been scheduled or cancelled. */
    final AtomicBoolean used = new AtomicBoolean();
    // The timer's queue guards these three.
    long due;
    long period;
    boolean fixedRate;

    protected TimerTask() {}

    public boolean cancel() {
        used.set(true);
        return pending.getAndSet(false);
    }
}
