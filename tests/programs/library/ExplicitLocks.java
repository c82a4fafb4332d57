import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** ReentrantLock, its conditions, and the read-write lock. */
public class ExplicitLocks {
    static int counter;

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        inParallel(3, () -> {
            for (int i = 0; i < 30; i++) {
                lock.lock();
                counter++;
                lock.unlock();
            }
        });
        show(counter, lock.isLocked());
        fails(() -> lock.unlock());
        Condition ready = lock.newCondition();
        fails(() -> ready.signal());
        lock.lock();
        lock.lock();
        show(ready.await(2, TimeUnit.MILLISECONDS), lock.getHoldCount());
        inParallel(1, () -> show(lock.tryLock(), lock.tryLock(2, TimeUnit.MILLISECONDS)));
        Thread impatient = new Thread(() -> fails(() -> lock.lockInterruptibly()));
        impatient.start();
        while (!lock.hasQueuedThread(impatient)) Thread.yield();
        impatient.interrupt();
        impatient.join();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Thread thread = new Thread(() -> {
                lock.lock();
                ready.awaitUninterruptibly();
                show(Thread.currentThread().getName());
                lock.unlock();
            }, "waiter " + i);
            threads.add(thread);
            thread.start();
            while (lock.getQueueLength() <= i) Thread.yield();
        }
        lock.unlock();
        lock.unlock();
        lock.lock();
        show(lock.getWaitQueueLength(ready));
        ready.signalAll();
        lock.unlock();
        for (Thread thread : threads) thread.join();
        ReentrantReadWriteLock pair = new ReentrantReadWriteLock();
        pair.writeLock().lock();
        pair.readLock().lock();
        inParallel(1, () -> show(pair.readLock().tryLock()));
        pair.writeLock().unlock();
        show(pair.getReadLockCount(), pair.writeLock().tryLock());
        pair.readLock().unlock();
        inParallel(3, () -> {
            for (int i = 0; i < 15; i++) {
                Lock half = i % 3 == 0 ? pair.writeLock() : pair.readLock();
                half.lock();
                if (i % 3 == 0) counter++;
                half.unlock();
            }
        });
        show(counter);
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void inParallel(int count, Action action) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                try {
                    action.run();
                } catch (Exception unexpected) {
                    show(unexpected);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
