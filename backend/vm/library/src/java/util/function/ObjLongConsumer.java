package java.util.function;

/** An action on an object and one long. */
public interface ObjLongConsumer<T> {
    void accept(T target, long value);
}
