package java.time;

import java.io.Serializable;
import java.time.temporal.Temporal;

/** A length of time, up to 292 years either way. */
public final class Duration implements Comparable<Duration>, Serializable {
    public static final Duration ZERO = new Duration(0);
    private static final long MILLI = 1000_000;
    private static final long SECOND = 1000 * MILLI;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;

    private final long nanos;

    private Duration(long nanos) {
        this.nanos = nanos;
    }

    public static Duration ofNanos(long amount) {
        return new Duration(amount);
    }

    public static Duration ofMillis(long amount) {
        return new Duration(Math.multiplyExact(amount, MILLI));
    }

    public static Duration ofSeconds(long amount) {
        return new Duration(Math.multiplyExact(amount, SECOND));
    }

    public static Duration ofMinutes(long amount) {
        return new Duration(Math.multiplyExact(amount, MINUTE));
    }

    public static Duration ofHours(long amount) {
        return new Duration(Math.multiplyExact(amount, HOUR));
    }

    public static Duration between(Temporal start, Temporal end) {
        return ofMillis(((Instant) end).toEpochMilli() - ((Instant) start).toEpochMilli());
    }

    public long toNanos() {
        return nanos;
    }

    public long toMillis() {
        return nanos / MILLI;
    }

    public long toSeconds() {
        return getSeconds();
    }

    public long getSeconds() {
        return Math.floorDiv(nanos, SECOND);
    }

    public long toMinutes() {
        return getSeconds() / 60;
    }

    public long toHours() {
        return getSeconds() / 3600;
    }

    public boolean isZero() {
        return nanos == 0;
    }

    public boolean isNegative() {
        return nanos < 0;
    }

    public Duration plus(Duration other) {
        return new Duration(Math.addExact(nanos, other.nanos));
    }

    public Duration minus(Duration other) {
        return new Duration(Math.subtractExact(nanos, other.nanos));
    }

    public Duration multipliedBy(long factor) {
        return new Duration(Math.multiplyExact(nanos, factor));
    }

    public int compareTo(Duration other) {
        return Long.compare(nanos, other.nanos);
    }

    public boolean equals(Object other) {
        return other instanceof Duration && ((Duration) other).nanos == nanos;
    }

    public int hashCode() {
        return Long.hashCode(nanos);
    }

    public String toString() {
        StringBuilder text = new StringBuilder("PT");
        if (nanos / HOUR != 0) text.append(nanos / HOUR).append('H');
        if (nanos % HOUR / MINUTE != 0) text.append(nanos % HOUR / MINUTE).append('M');
        long rest = Math.abs(nanos % MINUTE);
        if (rest == 0 && nanos != 0) return text.toString();
        text.append(nanos < 0 ? "-" : "").append(rest / SECOND);
        if (rest % SECOND != 0) text.append('.');
        for (long fraction = rest % SECOND; fraction != 0; fraction = fraction * 10 % SECOND)
            text.append(fraction * 10 / SECOND);
        return text.append('S').toString();
    }
}
