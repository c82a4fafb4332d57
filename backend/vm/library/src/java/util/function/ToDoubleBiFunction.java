package java.util.function;

/** A function from two objects to double. */
public interface ToDoubleBiFunction<T, U> {
    double applyAsDouble(T first, U second);
}
