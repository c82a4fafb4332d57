package java.util.function;

import java.util.Objects;

/** A function from int to int. */
public interface IntUnaryOperator {
    int applyAsInt(int value);

    default IntUnaryOperator andThen(IntUnaryOperator after) {
        Objects.requireNonNull(after);
        return new IntUnaryOperator() {
            public int applyAsInt(int value) {
                return after.applyAsInt(IntUnaryOperator.this.applyAsInt(value));
            }
        };
    }

    default IntUnaryOperator compose(IntUnaryOperator before) {
        return before.andThen(this);
    }

    static IntUnaryOperator identity() {
        return new IntUnaryOperator() {
            public int applyAsInt(int value) {
                return value;
            }
        };
    }
}
