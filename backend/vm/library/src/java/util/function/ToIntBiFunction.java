package java.util.function;

/** A function from two objects to int. */
public interface ToIntBiFunction<T, U> {
    int applyAsInt(T first, U second);
}
