package java.util;

import java.util.function.DoubleConsumer;

/** A value of type double that may be missing. */
public final class OptionalDouble {
    private final Optional<Double> box;

    private OptionalDouble(Optional<Double> box) {
        this.box = box;
    }

    public static OptionalDouble empty() {
        return new OptionalDouble(Optional.empty());
    }

    public static OptionalDouble of(double value) {
        return new OptionalDouble(Optional.of(value));
    }

    public boolean isPresent() {
        return box.isPresent();
    }

    public boolean isEmpty() {
        return box.isEmpty();
    }

    public double getAsDouble() {
        return box.get();
    }

    public double orElse(double fallback) {
        return box.orElse(fallback);
    }

    public double orElseThrow() {
        return box.get();
    }

    public void ifPresent(DoubleConsumer action) {
        box.ifPresent(action::accept);
    }

    public boolean equals(Object other) {
        return other instanceof OptionalDouble && box.equals(((OptionalDouble) other).box);
    }

    public int hashCode() {
        return box.hashCode();
    }

    public String toString() {
        return isPresent() ? "OptionalDouble[" + box.get() + "]" : "OptionalDouble.empty";
    }
}
