import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** A timeout or a deadline in the past returns at once, and one at the end of time waits, however its sums overflow. */
public class Deadlines {
    interface Wait { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        for (long past : new long[] {Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0}) {
            LockSupport.parkUntil(past);
            LockSupport.parkNanos(past);
            System.out.println(new CountDownLatch(1).await(past, TimeUnit.NANOSECONDS)
                + " " + new Semaphore(0).tryAcquire(past, TimeUnit.DAYS)
                + " " + new LinkedBlockingQueue<String>().poll(past, TimeUnit.MILLISECONDS));
        }
        waits("parkUntil", () -> { while (!Thread.interrupted()) LockSupport.parkUntil(Long.MAX_VALUE); });
        waits("sleep", () -> Thread.sleep(Long.MAX_VALUE));
        waits("await", () -> new CountDownLatch(1).await(Long.MAX_VALUE, TimeUnit.DAYS));
    }

    static void waits(String name, Wait wait) throws Exception {
        Thread thread = new Thread(() -> { try { wait.run(); } catch (Exception interrupted) {} });
        thread.start();
        thread.join(50);
        System.out.println(name + " still waits: " + thread.isAlive());
        thread.interrupt();
        thread.join();
    }
}
