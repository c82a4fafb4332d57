import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** A task waits in one kind of synchronizer after another, and main lets it go on. */
public class Synchronizers {
    static final ReentrantLock lock = new ReentrantLock();
    static final Condition ready = lock.newCondition();
    static final ReadWriteLock shelf = new ReentrantReadWriteLock();
    static final BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
    static final Semaphore permits = new Semaphore(0);
    static final AtomicLong total = new AtomicLong();
    static final List<String> names = new ArrayList<>();
    static volatile boolean go;

    static int task() throws Exception {
        lock.lock();
        while (!go) ready.await();
        lock.unlock();
        shelf.readLock().lock();
        shelf.readLock().unlock();
        int taken = queue.take();
        permits.acquire();
        names.add("ada");
        total.addAndGet(5);
        Thread.sleep(10);
        return taken;
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Integer> future = new FutureTask<>(Synchronizers::task);
        new Thread(future, "task").start();
        Thread.sleep(10);
        shelf.writeLock().lock();
        lock.lock();
        go = true;
        ready.signal();
        lock.unlock();
        Thread.sleep(10);
        shelf.writeLock().unlock();
        Thread.sleep(10);
        System.gc();
        queue.put(3);
        Thread.sleep(10);
        permits.release();
        int result = future.get();
        try {
            lock.unlock();
        } catch (IllegalMonitorStateException expected) {
            System.out.println(names.get(0) + " " + result + " " + total.get());
        }
    }
}
