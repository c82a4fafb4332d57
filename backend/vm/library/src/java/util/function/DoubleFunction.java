package java.util.function;

/** A function from double to an object. */
public interface DoubleFunction<R> {
    R apply(double value);
}
