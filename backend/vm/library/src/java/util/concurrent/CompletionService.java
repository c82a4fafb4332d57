package java.util.concurrent;

/** Hands out the futures of tasks in the order in which they finish. */
public interface CompletionService<V> {
    Future<V> submit(Callable<V> task);

    Future<V> submit(Runnable task, V result);

    Future<V> take() throws InterruptedException;

    Future<V> poll();

    Future<V> poll(long time, TimeUnit unit) throws InterruptedException;
}
