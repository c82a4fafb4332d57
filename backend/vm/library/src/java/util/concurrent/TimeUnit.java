package java.util.concurrent;

/** A unit of time. */
public enum TimeUnit {
    NANOSECONDS(1L),
    MICROSECONDS(1000L),
    MILLISECONDS(1000_000L),
    SECONDS(1000_000_000L),
    MINUTES(60_000_000_000L),
    HOURS(3600_000_000_000L),
    DAYS(86400_000_000_000L);

    private final long nanos;

    TimeUnit(long nanos) {
        this.nanos = nanos;
    }

    /** Truncates, and saturates instead of overflowing. */
    public long convert(long duration, TimeUnit source) {
        if (source.nanos <= nanos) return duration / (nanos / source.nanos);
        long factor = source.nanos / nanos;
        if (duration > Long.MAX_VALUE / factor) return Long.MAX_VALUE;
        return duration < Long.MIN_VALUE / factor ? Long.MIN_VALUE : duration * factor;
    }

    public long toNanos(long duration) {
        return NANOSECONDS.convert(duration, this);
    }

    public long toMicros(long duration) {
        return MICROSECONDS.convert(duration, this);
    }

    public long toMillis(long duration) {
        return MILLISECONDS.convert(duration, this);
    }

    public long toSeconds(long duration) {
        return SECONDS.convert(duration, this);
    }

    public long toMinutes(long duration) {
        return MINUTES.convert(duration, this);
    }

    public long toHours(long duration) {
        return HOURS.convert(duration, this);
    }

    public long toDays(long duration) {
        return DAYS.convert(duration, this);
    }

    public void sleep(long duration) throws InterruptedException {
        if (duration > 0) Thread.sleep(toMillis(duration), oddNanos(duration));
    }

    public void timedJoin(Thread thread, long duration) throws InterruptedException {
        if (duration > 0) thread.join(toMillis(duration), oddNanos(duration));
    }

    public void timedWait(Object monitor, long duration) throws InterruptedException {
        if (duration > 0) monitor.wait(toMillis(duration), oddNanos(duration));
    }

    private int oddNanos(long duration) {
        return (int) (toNanos(duration) % MILLISECONDS.nanos);
    }
}
