package java.util.concurrent;

/** A piece of work with a result. */
public interface Callable<V> {
    V call() throws Exception;
}
