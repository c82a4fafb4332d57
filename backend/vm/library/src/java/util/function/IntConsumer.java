package java.util.function;

import java.util.Objects;

/** An action on one int. */
public interface IntConsumer {
    void accept(int value);

    default IntConsumer andThen(IntConsumer after) {
        Objects.requireNonNull(after);
        return new IntConsumer() {
            public void accept(int value) {
                IntConsumer.this.accept(value);
                after.accept(value);
            }
        };
    }
}
