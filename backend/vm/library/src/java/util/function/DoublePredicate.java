package java.util.function;

import java.util.Objects;

/** A test of one double. */
public interface DoublePredicate {
    boolean test(double value);

    default DoublePredicate and(DoublePredicate other) {
        Objects.requireNonNull(other);
        return new DoublePredicate() {
            public boolean test(double value) {
                return DoublePredicate.this.test(value) && other.test(value);
            }
        };
    }

    default DoublePredicate or(DoublePredicate other) {
        Objects.requireNonNull(other);
        return new DoublePredicate() {
            public boolean test(double value) {
                return DoublePredicate.this.test(value) || other.test(value);
            }
        };
    }

    default DoublePredicate negate() {
        return new DoublePredicate() {
            public boolean test(double value) {
                return !DoublePredicate.this.test(value);
            }
        };
    }
}
