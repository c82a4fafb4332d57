package java.util.function;

/** A function from long to an object. */
public interface LongFunction<R> {
    R apply(long value);
}
