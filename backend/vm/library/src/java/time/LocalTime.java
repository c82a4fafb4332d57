package java.time;

/** A time of day in UTC, to the millisecond. */
public final class LocalTime {
    private final int millis;

    LocalTime(long epochMillis) {
        millis = Math.floorMod(epochMillis, 86_400_000);
    }

    public static LocalTime now() {
        return new LocalTime(System.currentTimeMillis());
    }

    public int getHour() {
        return millis / 3_600_000;
    }

    public int getMinute() {
        return millis / 60_000 % 60;
    }

    public int getSecond() {
        return millis / 1000 % 60;
    }

    String withSeconds() {
        String fraction = millis % 1000 == 0 ? "" : String.format(".%03d", millis % 1000);
        return String.format("%02d:%02d:%02d%s", getHour(), getMinute(), getSecond(), fraction);
    }

    public String toString() {
        return millis % 60_000 == 0 ? withSeconds().substring(0, 5) : withSeconds();
    }
}
