package java.util.function;

import java.util.Objects;

/** A test of one object. */
public interface Predicate<T> {
    boolean test(T value);

    default Predicate<T> and(Predicate<? super T> other) {
        Objects.requireNonNull(other);
        return new Predicate<T>() {
            public boolean test(T value) {
                return Predicate.this.test(value) && other.test(value);
            }
        };
    }

    default Predicate<T> or(Predicate<? super T> other) {
        Objects.requireNonNull(other);
        return new Predicate<T>() {
            public boolean test(T value) {
                return Predicate.this.test(value) || other.test(value);
            }
        };
    }

    default Predicate<T> negate() {
        return new Predicate<T>() {
            public boolean test(T value) {
                return !Predicate.this.test(value);
            }
        };
    }

    static <T> Predicate<T> not(Predicate<? super T> target) {
        return (Predicate<T>) target.negate();
    }

    static <T> Predicate<T> isEqual(Object target) {
        return new Predicate<T>() {
            public boolean test(T value) {
                return Objects.equals(target, value);
            }
        };
    }
}
