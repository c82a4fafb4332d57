// Three threads that lock twice each. Nothing is wrong, and a search must prove it.
public class ThreeLockers {
    static final Object lock = new Object();
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                synchronized (lock) { count++; }
                synchronized (lock) { count++; }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        if (count != 6) throw new AssertionError(count);
        System.out.println(count);
    }
}
