package java.util.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** A task together with its result. */
public class FutureTask<V> implements RunnableFuture<V> {
    private final Callable<V> task;
    private final AtomicReference<Thread> runner = new AtomicReference<>();
    private final AtomicReference<Outcome<V>> outcome = new AtomicReference<>();
    private final CountDownLatch finished = new CountDownLatch(1);

    /** How the task ended. */
    private static final class Outcome<V> {
        final V value;
        final Throwable failure;
        final boolean cancelled;

        Outcome(V value, Throwable failure, boolean cancelled) {
            this.value = value;
            this.failure = failure;
            this.cancelled = cancelled;
        }
    }

    public FutureTask(Callable<V> task) {
        this.task = Objects.requireNonNull(task);
    }

    public FutureTask(Runnable task, V result) {
        this(Executors.callable(task, result));
    }

    public void run() {
        runOnce(true);
    }

    protected boolean runAndReset() {
        return runOnce(false) && !isDone();
    }

    private boolean runOnce(boolean keepResult) {
        if (!runner.compareAndSet(null, Thread.currentThread())) return false;
        try {
            if (isDone()) return false;
            V value = task.call();
            if (keepResult) set(value);
            return true;
        } catch (Throwable failure) {
            setException(failure);
            return false;
        } finally {
            runner.set(null);
            // The interrupt of a cancellation must arrive now, not in this thread's next task.
            while (isCancelled() && finished.getCount() > 0) Thread.yield();
        }
    }

    protected void set(V value) {
        finish(new Outcome<V>(value, null, false), false);
    }

    protected void setException(Throwable failure) {
        finish(new Outcome<V>(null, failure, false), false);
    }

    public boolean cancel(boolean interrupt) {
        return finish(new Outcome<V>(null, null, true), interrupt);
    }

    private boolean finish(Outcome<V> ending, boolean interrupt) {
        if (!outcome.compareAndSet(null, ending)) return false;
        Thread thread = runner.get();
        if (interrupt && thread != null) thread.interrupt();
        finished.countDown();
        done();
        return true;
    }

    /** For subclasses: called once, when the task has ended in any way. */
    protected void done() {}

    public boolean isDone() {
        return outcome.get() != null;
    }

    public boolean isCancelled() {
        return isDone() && outcome.get().cancelled;
    }

    public V get() throws InterruptedException, ExecutionException {
        if (!isDone()) finished.await();
        return report();
    }

    public V get(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!isDone() && !finished.await(time, unit)) throw new TimeoutException();
        return report();
    }

    private V report() throws ExecutionException {
        Outcome<V> ending = outcome.get();
        if (ending.cancelled) throw new CancellationException();
        if (ending.failure != null) throw new ExecutionException(ending.failure);
        return ending.value;
    }
}
