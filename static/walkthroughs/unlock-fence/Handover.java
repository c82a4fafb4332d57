public class Handover {
    static final Object lock = new Object();
    static int visits;

    static void visit() {
        synchronized (lock) {
            visits++;
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        // Waiting gives the lock a monitor.
        synchronized (lock) {
            lock.wait(1);
        }
        new Thread(Handover::visit, "alice").start();
        new Thread(Handover::visit, "bob").start();
    }
}
