/** Two threads want one lock, which is already inflated. */
public class Contended {
    static final Object lock = new Object();
    static int count;

    public static void main(String[] args) throws InterruptedException {
        synchronized (lock) { lock.wait(1); }
        new Thread(() -> { synchronized (lock) { count++; } }).start();
        synchronized (lock) { count++; }
    }
}
