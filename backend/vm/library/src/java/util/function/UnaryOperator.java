package java.util.function;

/** A function from a type to itself. */
public interface UnaryOperator<T> extends Function<T, T> {
    static <T> UnaryOperator<T> identity() {
        return new UnaryOperator<T>() {
            public T apply(T value) {
                return value;
            }
        };
    }
}
