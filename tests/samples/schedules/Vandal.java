import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Wipes a header behind the VM's back, as a faulty protocol might. */
public class Vandal {
    static final Object lock = new Object();

    static void wipeHeader() throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        ((Unsafe) instance.get(null)).putLong(lock, 0L, 1);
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
