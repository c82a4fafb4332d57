package java.util.concurrent;

/** Decides what becomes of a task that a pool cannot take. */
public interface RejectedExecutionHandler {
    void rejectedExecution(Runnable task, ThreadPoolExecutor pool);
}
