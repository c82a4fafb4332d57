package java.util.concurrent;

import java.util.Objects;

/** A completion service on top of any executor. */
public class ExecutorCompletionService<V> implements CompletionService<V> {
    private final Executor executor;
    private final BlockingQueue<Future<V>> finishedTasks = new LinkedBlockingQueue<>();

    public ExecutorCompletionService(Executor executor) {
        this.executor = Objects.requireNonNull(executor);
    }

    public Future<V> submit(Callable<V> task) {
        FutureTask<V> future = new FutureTask<V>(task) {
            protected void done() {
                finishedTasks.add(this);
            }
        };
        executor.execute(future);
        return future;
    }

    public Future<V> submit(Runnable task, V result) {
        return submit(Executors.callable(task, result));
    }

    public Future<V> take() throws InterruptedException {
        return finishedTasks.take();
    }

    public Future<V> poll() {
        return finishedTasks.poll();
    }

    public Future<V> poll(long time, TimeUnit unit) throws InterruptedException {
        return finishedTasks.poll(time, unit);
    }
}
