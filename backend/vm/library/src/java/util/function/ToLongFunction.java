package java.util.function;

/** A function from an object to long. */
public interface ToLongFunction<T> {
    long applyAsLong(T value);
}
