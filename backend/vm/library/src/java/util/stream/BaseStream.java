package java.util.stream;

import java.util.Iterator;

/** What streams of objects and of numbers share. */
public interface BaseStream<T, S extends BaseStream<T, S>> extends AutoCloseable {
    Iterator<T> iterator();

    boolean isParallel();

    S sequential();

    S parallel();

    default void close() {}
}
