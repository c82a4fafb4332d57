package java.util.concurrent;

/** An unbounded deque for many threads. Unlike the JDK's, it takes a lock. */
public class ConcurrentLinkedDeque<E> extends LinkedBlockingDeque<E> {}
