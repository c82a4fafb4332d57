// Threads fight over two locks with recursion, hashes, waits and interrupts, so each seed takes another path.
public class Race {
    static final Object[] locks = { new Object(), new Object() };
    static int total;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            int id = i;
            threads[i] = new Thread(() -> work(id));
            threads[i].start();
        }
        threads[1].interrupt();
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }

    static void work(int id) {
        for (int round = 0; round < 40; round++) {
            Object lock = locks[(id + round) % 2];
            if (round == 7) lock.hashCode();
            synchronized (lock) {
                synchronized (lock) {
                    count();
                    if (round % 3 == id) Thread.yield();
                    if (round % 5 == 4) lock.notifyAll();
                    try {
                        if (round % 11 == 10) lock.wait(1);
                    } catch (InterruptedException expected) {
                        lock.notify();
                    }
                }
            }
        }
    }

    static synchronized void count() {
        total++;
    }
}
