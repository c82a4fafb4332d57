package java.util.concurrent;

/** The future of a task that runs after a delay. */
public interface ScheduledFuture<V> extends Delayed, Future<V> {}
