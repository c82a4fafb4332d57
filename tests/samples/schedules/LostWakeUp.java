/** The waiter tests its condition outside the lock. */
public class LostWakeUp {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        new Thread(() -> {
            synchronized (lock) {
                ready = true;
                lock.notifyAll();
            }
        }, "notifier").start();
        if (!ready) {
            synchronized (lock) {
                lock.wait();
            }
        }
    }
}
