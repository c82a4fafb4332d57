package java.util.function;

/** An action on an object and one double. */
public interface ObjDoubleConsumer<T> {
    void accept(T target, double value);
}
