package java.util.function;

import java.util.Objects;

/** A function from double to double. */
public interface DoubleUnaryOperator {
    double applyAsDouble(double value);

    default DoubleUnaryOperator andThen(DoubleUnaryOperator after) {
        Objects.requireNonNull(after);
        return new DoubleUnaryOperator() {
            public double applyAsDouble(double value) {
                return after.applyAsDouble(DoubleUnaryOperator.this.applyAsDouble(value));
            }
        };
    }

    default DoubleUnaryOperator compose(DoubleUnaryOperator before) {
        return before.andThen(this);
    }

    static DoubleUnaryOperator identity() {
        return new DoubleUnaryOperator() {
            public double applyAsDouble(double value) {
                return value;
            }
        };
    }
}
