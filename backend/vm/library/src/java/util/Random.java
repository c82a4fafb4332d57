package java.util;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jdk.internal.misc.VM;

/** The 48-bit linear congruential generator that the Java specification fixes. */
public class Random implements Serializable {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long INCREMENT = 11;
    private static final long MASK = (1L << 48) - 1;

    private final AtomicLong state = new AtomicLong();
    /** Gaussians come in pairs; this is the second, or NaN. */
    private double spareGaussian = Double.NaN;

    public Random() {
        this(VM.nextSeed());
    }

    public Random(long seed) {
        state.set((seed ^ MULTIPLIER) & MASK);
    }

    public synchronized void setSeed(long seed) {
        state.set((seed ^ MULTIPLIER) & MASK);
        spareGaussian = Double.NaN;
    }

    protected int next(int bits) {
        while (true) {
            long before = state.get();
            long after = (before * MULTIPLIER + INCREMENT) & MASK;
            if (state.compareAndSet(before, after)) return (int) (after >>> (48 - bits));
        }
    }

    public int nextInt() {
        return next(32);
    }

    public int nextInt(int bound) {
        checkBound(bound > 0);
        if ((bound & -bound) == bound) return (int) (((long) bound * next(31)) >> 31);
        while (true) {
            int candidate = next(31);
            int value = candidate % bound;
            // Overflow means that the candidate lies in the last, incomplete block, which would skew the result.
            if (candidate - value + (bound - 1) >= 0) return value;
        }
    }

    public long nextLong() {
        return ((long) next(32) << 32) + next(32);
    }

    public long nextLong(long bound) {
        checkBound(bound > 0);
        return nextLong(0, bound);
    }

    public int nextInt(int origin, int bound) {
        checkRange(origin < bound);
        int span = bound - origin;
        if ((span & (span - 1)) == 0) return origin + (nextInt() & (span - 1));
        while (true) {
            int bits = nextInt();
            if (span < 0) {
                if (bits >= origin && bits < bound) return bits;
            } else {
                int candidate = bits >>> 1;
                int value = candidate % span;
                if (candidate - value + (span - 1) >= 0) return origin + value;
            }
        }
    }

    public long nextLong(long origin, long bound) {
        checkRange(origin < bound);
        long span = bound - origin;
        if ((span & (span - 1)) == 0) return origin + (nextLong() & (span - 1));
        while (true) {
            long bits = nextLong();
            if (span < 0) {
                if (bits >= origin && bits < bound) return bits;
            } else {
                long candidate = bits >>> 1;
                long value = candidate % span;
                if (candidate - value + (span - 1) >= 0) return origin + value;
            }
        }
    }

    public boolean nextBoolean() {
        return next(1) != 0;
    }

    public float nextFloat() {
        return next(24) * 0x1p-24f;
    }

    public double nextDouble() {
        return (((long) next(26) << 27) + next(27)) * 0x1p-53;
    }

    public double nextDouble(double bound) {
        if (!(bound > 0 && Double.isFinite(bound)))
            throw new IllegalArgumentException("bound must be finite and positive");
        return nextDouble(0, bound);
    }

    public double nextDouble(double origin, double bound) {
        checkRange(origin < bound && Double.isFinite(bound - origin));
        while (true) {
            double value = nextDouble() * (bound - origin) + origin;
            if (value < bound) return value;
        }
    }

    public void nextBytes(byte[] bytes) {
        int bits = 0;
        for (int i = 0; i < bytes.length; i++) {
            bits = i % 4 == 0 ? nextInt() : bits >> 8;
            bytes[i] = (byte) bits;
        }
    }

    public synchronized double nextGaussian() {
        double spare = spareGaussian;
        spareGaussian = Double.NaN;
        if (!Double.isNaN(spare)) return spare;
        while (true) {
            double x = 2 * nextDouble() - 1;
            double y = 2 * nextDouble() - 1;
            double square = x * x + y * y;
            if (square < 1 && square != 0) {
                double scale = Math.sqrt(-2 * Math.log(square) / square);
                spareGaussian = y * scale;
                return x * scale;
            }
        }
    }

    private static void checkBound(boolean valid) {
        if (!valid) throw new IllegalArgumentException("bound must be positive");
    }

    private static void checkRange(boolean valid) {
        if (!valid) throw new IllegalArgumentException("bound must be greater than origin");
    }

    public IntStream ints(int origin, int bound) {
        checkRange(origin < bound);
        return IntStream.generate(() -> nextInt(origin, bound));
    }

    public IntStream ints(long count, int origin, int bound) {
        return ints(origin, bound).limit(count);
    }

    public DoubleStream doubles(long count) {
        return DoubleStream.generate(this::nextDouble).limit(count);
    }
}
