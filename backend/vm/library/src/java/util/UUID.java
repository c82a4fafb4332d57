package java.util;

import jdk.internal.misc.VM;

/** A 128-bit identifier. Random ones come from the run's seed. */
public final class UUID {
    private final long high;
    private final long low;

    public UUID(long high, long low) {
        this.high = high;
        this.low = low;
    }

    /** Version 4, variant 2. */
    public static UUID randomUUID() {
        return new UUID(VM.nextSeed() & ~0xf000L | 0x4000, VM.nextSeed() >>> 2 | Long.MIN_VALUE);
    }

    public boolean equals(Object other) {
        return other instanceof UUID && ((UUID) other).high == high && ((UUID) other).low == low;
    }

    public int hashCode() {
        return Long.hashCode(high ^ low);
    }

    public String toString() {
        return String.format("%08x-%04x-%04x-%04x-%012x",
                high >>> 32, high >>> 16 & 0xffff, high & 0xffff, low >>> 48, low & 0xffff_ffff_ffffL);
    }
}
