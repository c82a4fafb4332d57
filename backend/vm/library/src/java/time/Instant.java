package java.time;

import java.time.temporal.Temporal;

/** A moment, to the millisecond. */
public final class Instant implements Temporal, Comparable<Instant> {
    private static final long MILLIS_PER_DAY = 86_400_000;
    /** The calendar repeats after 400 years. */
    private static final long DAYS_PER_ERA = 146_097;

    private final long millis;

    private Instant(long millis) {
        this.millis = millis;
    }

    public static Instant now() {
        return new Instant(System.currentTimeMillis());
    }

    public static Instant ofEpochMilli(long millis) {
        return new Instant(millis);
    }

    public long toEpochMilli() {
        return millis;
    }

    public long getEpochSecond() {
        return Math.floorDiv(millis, 1000);
    }

    public Instant plusMillis(long amount) {
        return new Instant(Math.addExact(millis, amount));
    }

    public Instant plusSeconds(long amount) {
        return plusMillis(Math.multiplyExact(amount, 1000));
    }

    public boolean isBefore(Instant other) {
        return millis < other.millis;
    }

    public boolean isAfter(Instant other) {
        return millis > other.millis;
    }

    public int compareTo(Instant other) {
        return Long.compare(millis, other.millis);
    }

    public boolean equals(Object other) {
        return other instanceof Instant && ((Instant) other).millis == millis;
    }

    public int hashCode() {
        return Long.hashCode(millis);
    }

    public String toString() {
        long days = Math.floorDiv(millis, MILLIS_PER_DAY);
        long year = 1970 + 400 * Math.floorDiv(days, DAYS_PER_ERA);
        int month = 1;
        for (days = Math.floorMod(days, DAYS_PER_ERA); days >= lengthOf(month, year); month = month % 12 + 1) {
            days -= lengthOf(month, year);
            if (month == 12) year++;
        }
        return String.format("%04d-%02d-%02dT%sZ", year, month, days + 1, new LocalTime(millis).withSeconds());
    }

    private static int lengthOf(int month, long year) {
        if (month == 2) return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
        return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    }
}
