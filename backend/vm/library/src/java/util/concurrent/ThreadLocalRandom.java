package java.util.concurrent;

import java.util.Random;

/** A generator for each thread, seeded by the VM. */
public class ThreadLocalRandom extends Random {
    private static final ThreadLocal<ThreadLocalRandom> CURRENT = new ThreadLocal<ThreadLocalRandom>() {
        protected ThreadLocalRandom initialValue() {
            return new ThreadLocalRandom();
        }
    };

    private ThreadLocalRandom() {}

    public static ThreadLocalRandom current() {
        return CURRENT.get();
    }

    public void setSeed(long seed) {
        throw new UnsupportedOperationException();
    }
}
