package java.util.function;

/** A function from an object to double. */
public interface ToDoubleFunction<T> {
    double applyAsDouble(T value);
}
