package java.util.function;

import java.util.Objects;

/** A function from long to long. */
public interface LongUnaryOperator {
    long applyAsLong(long value);

    default LongUnaryOperator andThen(LongUnaryOperator after) {
        Objects.requireNonNull(after);
        return new LongUnaryOperator() {
            public long applyAsLong(long value) {
                return after.applyAsLong(LongUnaryOperator.this.applyAsLong(value));
            }
        };
    }

    default LongUnaryOperator compose(LongUnaryOperator before) {
        return before.andThen(this);
    }

    static LongUnaryOperator identity() {
        return new LongUnaryOperator() {
            public long applyAsLong(long value) {
                return value;
            }
        };
    }
}
