package java.util.function;

import java.util.Objects;

/** A test of one int. */
public interface IntPredicate {
    boolean test(int value);

    default IntPredicate and(IntPredicate other) {
        Objects.requireNonNull(other);
        return new IntPredicate() {
            public boolean test(int value) {
                return IntPredicate.this.test(value) && other.test(value);
            }
        };
    }

    default IntPredicate or(IntPredicate other) {
        Objects.requireNonNull(other);
        return new IntPredicate() {
            public boolean test(int value) {
                return IntPredicate.this.test(value) || other.test(value);
            }
        };
    }

    default IntPredicate negate() {
        return new IntPredicate() {
            public boolean test(int value) {
                return !IntPredicate.this.test(value);
            }
        };
    }
}
