package java.util.function;

/** A function from two objects to long. */
public interface ToLongBiFunction<T, U> {
    long applyAsLong(T first, U second);
}
