package java.util.function;

import java.util.Objects;

/** An action on one object. */
public interface Consumer<T> {
    void accept(T value);

    default Consumer<T> andThen(Consumer<? super T> after) {
        Objects.requireNonNull(after);
        return new Consumer<T>() {
            public void accept(T value) {
                Consumer.this.accept(value);
                after.accept(value);
            }
        };
    }
}
