package java.util.concurrent;

import java.util.Arrays;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;

/** A task that the first thread to claim it runs: a worker of the pool, or else whoever joins it. */
public abstract class ForkJoinTask<V> implements Future<V> {
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final FutureTask<V> outcome = new FutureTask<>(this::work);

    abstract V work() throws Exception;

    public static ForkJoinTask<?> adapt(Runnable task) {
        return adapt(Executors.callable(task));
    }

    public static <T> ForkJoinTask<T> adapt(Callable<? extends T> task) {
        return new ForkJoinTask<T>() {
            T work() throws Exception {
                return task.call();
            }
        };
    }

    final void runUnlessClaimed() {
        if (claimed.compareAndSet(false, true)) outcome.run();
    }

    public final ForkJoinTask<V> fork() {
        return ForkJoinPool.current().submit(this);
    }

    public final V invoke() {
        return join();
    }

    public final V join() {
        runUnlessClaimed();
        return awaitResult();
    }

    final V awaitResult() {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return outcome.get();
                } catch (InterruptedException interrupt) {
                    interrupted = true;
                }
            }
        } catch (ExecutionException failure) {
            Throwable cause = failure.getCause();
            if (cause instanceof Error) throw (Error) cause;
            throw cause instanceof RuntimeException ? (RuntimeException) cause : new RuntimeException(cause);
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    public static void invokeAll(ForkJoinTask<?> first, ForkJoinTask<?> second) {
        invokeAll(Arrays.asList(first, second));
    }

    public static void invokeAll(ForkJoinTask<?>... tasks) {
        invokeAll(Arrays.asList(tasks));
    }

    public static <T extends ForkJoinTask<?>> Collection<T> invokeAll(Collection<T> tasks) {
        tasks.stream().skip(1).forEach(task -> task.fork());
        for (T task : tasks) task.join();
        return tasks;
    }

    public final V get() throws InterruptedException, ExecutionException {
        // A worker that only waited could leave the pool with nobody to run the task.
        if (Thread.currentThread() instanceof ForkJoinPool.Worker) runUnlessClaimed();
        return outcome.get();
    }

    public final V get(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return outcome.get(time, unit);
    }

    public boolean cancel(boolean interrupt) {
        return outcome.cancel(false);
    }

    public final boolean isDone() {
        return outcome.isDone();
    }

    public final boolean isCancelled() {
        return outcome.isCancelled();
    }
}
