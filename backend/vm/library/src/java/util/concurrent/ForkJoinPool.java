package java.util.concurrent;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Daemon workers that share one queue. Nothing is stolen: a thread that joins an unclaimed task runs it. */
public class ForkJoinPool extends AbstractExecutorService {
    private static final AtomicInteger POOLS = new AtomicInteger();
    private static final ForkJoinPool COMMON =
            new ForkJoinPool(Runtime.getRuntime().availableProcessors() - 1, "ForkJoinPool.commonPool");

    private final ThreadPoolExecutor workers;

    static final class Worker extends Thread {
        final ForkJoinPool pool;

        Worker(ForkJoinPool pool, Runnable task, String name) {
            super(task, name);
            this.pool = pool;
            setDaemon(true);
        }
    }

    public ForkJoinPool() {
        this(Runtime.getRuntime().availableProcessors());
    }

    public ForkJoinPool(int parallelism) {
        this(parallelism, "ForkJoinPool-" + POOLS.incrementAndGet());
    }

    private ForkJoinPool(int parallelism, String name) {
        AtomicInteger started = new AtomicInteger();
        ThreadFactory factory = task -> new Worker(this, task, name + "-worker-" + started.incrementAndGet());
        workers = (ThreadPoolExecutor) Executors.newFixedThreadPool(parallelism, factory);
    }

    public static ForkJoinPool commonPool() {
        return COMMON;
    }

    public static int getCommonPoolParallelism() {
        return COMMON.getParallelism();
    }

    static ForkJoinPool current() {
        Thread thread = Thread.currentThread();
        return thread instanceof Worker ? ((Worker) thread).pool : COMMON;
    }

    public <T> T invoke(ForkJoinTask<T> task) {
        return current() == this ? task.invoke() : submit(task).awaitResult();
    }

    public <T> ForkJoinTask<T> submit(ForkJoinTask<T> task) {
        // After a shutdown, running tasks can still fork. Their joins do the work.
        if (!(isShutdown() && current() == this)) execute(task::runUnlessClaimed);
        return task;
    }

    public <T> ForkJoinTask<T> submit(Callable<T> task) {
        return submit(ForkJoinTask.<T>adapt(task));
    }

    public ForkJoinTask<?> submit(Runnable task) {
        return submit(ForkJoinTask.adapt(task));
    }

    public void execute(ForkJoinTask<?> task) {
        submit(task);
    }

    public void execute(Runnable task) {
        workers.execute(task);
    }

    public int getParallelism() {
        return workers.getCorePoolSize();
    }

    public int getPoolSize() {
        return workers.getPoolSize();
    }

    public void shutdown() {
        if (this != COMMON) workers.shutdown();
    }

    public List<Runnable> shutdownNow() {
        if (this != COMMON) workers.shutdownNow();
        return Collections.emptyList();
    }

    public void close() {
        if (this != COMMON) workers.close();
    }

    public boolean isShutdown() {
        return workers.isShutdown();
    }

    public boolean isTerminated() {
        return workers.isTerminated();
    }

    public boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
        return workers.awaitTermination(time, unit);
    }
}
