package java.util.function;

/** A source of objects. */
public interface Supplier<T> {
    T get();
}
