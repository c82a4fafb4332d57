import hotglass.Probe;

/** Wipes a header behind the VM's back, as a faulty protocol might. The test links it to the VM's own Unsafe. */
public class Vandal {
    static final Object lock = new Object();

    static void wipeHeader() {
        StandIn_for_the_Unsafe__.compareAndSetLong(lock, 0, Probe.markWord(lock), 1);
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("hash")) {
            lock.hashCode();
            wipeHeader();
            lock.hashCode();
            return;
        }
        Thread intruder = new Thread(() -> {
            synchronized (lock) {
                System.exit(0);
            }
        }, "intruder");
        synchronized (lock) {
            wipeHeader();
            intruder.start();
            intruder.join();
        }
    }
}

/** Its name is as long as jdk/internal/misc/Unsafe. */
class StandIn_for_the_Unsafe__ {
    static native boolean compareAndSetLong(Object holder, long offset, long expected, long update);
}
