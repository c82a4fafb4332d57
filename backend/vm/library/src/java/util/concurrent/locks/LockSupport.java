package java.util.concurrent.locks;

import java.util.concurrent.TimeUnit;
import jdk.internal.misc.Unsafe;

/** Blocks and wakes threads by a permit. */
public class LockSupport {
    private LockSupport() {}

    public static void unpark(Thread thread) {
        if (thread != null) Unsafe.unpark(thread);
    }

    public static void park() {
        Unsafe.park(0);
    }

    public static void park(Object blocker) {
        parkOn(blocker, 0);
    }

    public static void parkNanos(long nanos) {
        if (nanos > 0) Unsafe.park(nanos);
    }

    public static void parkNanos(Object blocker, long nanos) {
        if (nanos > 0) parkOn(blocker, nanos);
    }

    public static void parkUntil(long epochMillis) {
        long now = System.currentTimeMillis();
        if (epochMillis > now) parkNanos(TimeUnit.MILLISECONDS.toNanos(epochMillis - now));
    }

    public static Object getBlocker(Thread thread) {
        return thread.parkBlocker;
    }

    private static void parkOn(Object blocker, long nanos) {
        Thread current = Thread.currentThread();
        current.parkBlocker = blocker;
        Unsafe.park(nanos);
        current.parkBlocker = null;
    }
}
