package java.util.function;

/** A function from int to an object. */
public interface IntFunction<R> {
    R apply(int value);
}
