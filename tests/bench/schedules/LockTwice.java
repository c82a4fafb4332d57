/** Three threads lock one object twice each. */
public class LockTwice extends Thread {
    static final Object lock = new Object();
    static int count;

    public void run() {
        for (int round = 0; round < 2; round++) {
            synchronized (lock) {
                count++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] threads = {new LockTwice(), new LockTwice(), new LockTwice()};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        if (count != 6) throw new IllegalStateException("counted " + count);
    }
}
