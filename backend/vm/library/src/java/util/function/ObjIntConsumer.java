package java.util.function;

/** An action on an object and one int. */
public interface ObjIntConsumer<T> {
    void accept(T target, int value);
}
