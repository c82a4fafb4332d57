package java.util;

import java.time.Instant;

/** A moment, printed in UTC. */
public class Date implements Comparable<Date> {
    private final long millis;

    public Date() {
        this(System.currentTimeMillis());
    }

    public Date(long millis) {
        this.millis = millis;
    }

    public long getTime() {
        return millis;
    }

    public int compareTo(Date other) {
        return Long.compare(millis, other.millis);
    }

    public boolean equals(Object other) {
        return other instanceof Date && ((Date) other).millis == millis;
    }

    public int hashCode() {
        return Long.hashCode(millis);
    }

    public String toString() {
        String[] parts = Instant.ofEpochMilli(millis).toString().split("[-T.Z]");
        String weekday = "Thu Fri Sat Sun Mon Tue Wed".split(" ")[Math.floorMod(Math.floorDiv(millis, 86_400_000), 7)];
        String month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ")[Integer.parseInt(parts[1]) - 1];
        return String.join(" ", weekday, month, parts[2], parts[3], "UTC", parts[0]);
    }
}
