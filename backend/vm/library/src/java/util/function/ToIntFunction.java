package java.util.function;

/** A function from an object to int. */
public interface ToIntFunction<T> {
    int applyAsInt(T value);
}
