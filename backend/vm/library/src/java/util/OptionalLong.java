package java.util;

import java.util.function.LongConsumer;

/** A value of type long that may be missing. */
public final class OptionalLong {
    private final Optional<Long> box;

    private OptionalLong(Optional<Long> box) {
        this.box = box;
    }

    public static OptionalLong empty() {
        return new OptionalLong(Optional.empty());
    }

    public static OptionalLong of(long value) {
        return new OptionalLong(Optional.of(value));
    }

    public boolean isPresent() {
        return box.isPresent();
    }

    public boolean isEmpty() {
        return box.isEmpty();
    }

    public long getAsLong() {
        return box.get();
    }

    public long orElse(long fallback) {
        return box.orElse(fallback);
    }

    public long orElseThrow() {
        return box.get();
    }

    public void ifPresent(LongConsumer action) {
        box.ifPresent(action::accept);
    }

    public boolean equals(Object other) {
        return other instanceof OptionalLong && box.equals(((OptionalLong) other).box);
    }

    public int hashCode() {
        return box.hashCode();
    }

    public String toString() {
        return isPresent() ? "OptionalLong[" + box.get() + "]" : "OptionalLong.empty";
    }
}
