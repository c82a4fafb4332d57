// 99 threads set a pair, and one checks it. It fails only if the check comes in the middle of the very first setting.
public class HundredThreads {
    static volatile int low, high;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[100];
        for (int i = 0; i < 99; i++) threads[i] = new Thread(() -> { low = 1; high = 1; });
        threads[99] = new Thread(() -> { if (low == 1 && high == 0) throw new AssertionError("half set"); });
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }
}
