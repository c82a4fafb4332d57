package java.util;

import java.util.function.IntConsumer;

/** A value of type int that may be missing. */
public final class OptionalInt {
    private final Optional<Integer> box;

    private OptionalInt(Optional<Integer> box) {
        this.box = box;
    }

    public static OptionalInt empty() {
        return new OptionalInt(Optional.empty());
    }

    public static OptionalInt of(int value) {
        return new OptionalInt(Optional.of(value));
    }

    public boolean isPresent() {
        return box.isPresent();
    }

    public boolean isEmpty() {
        return box.isEmpty();
    }

    public int getAsInt() {
        return box.get();
    }

    public int orElse(int fallback) {
        return box.orElse(fallback);
    }

    public int orElseThrow() {
        return box.get();
    }

    public void ifPresent(IntConsumer action) {
        box.ifPresent(action::accept);
    }

    public boolean equals(Object other) {
        return other instanceof OptionalInt && box.equals(((OptionalInt) other).box);
    }

    public int hashCode() {
        return box.hashCode();
    }

    public String toString() {
        return isPresent() ? "OptionalInt[" + box.get() + "]" : "OptionalInt.empty";
    }
}
