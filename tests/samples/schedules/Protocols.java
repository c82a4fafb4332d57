import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Correct programs, one for each argument, that make the VM's lock protocols race. */
public class Protocols {
    static final Object lock = new Object();
    static int count;
    static volatile boolean flag;

    interface Work {
        void run() throws Exception;
    }

    static void increment() {
        synchronized (lock) {
            count++;
        }
    }

    static void check(boolean holds) {
        if (!holds) throw new IllegalStateException("count is " + count);
    }

    /** The last runs in the main thread. */
    static void together(Work... works) throws Exception {
        Thread[] threads = new Thread[works.length - 1];
        for (int i = 0; i < threads.length; i++) {
            Work work = works[i];
            threads[i] = new Thread(() -> {
                try {
                    work.run();
                } catch (Exception e) {
                    throw new RuntimeException(e);
                }
            }, "worker");
        }
        for (Thread thread : threads) thread.start();
        works[threads.length].run();
        for (Thread thread : threads) thread.join();
    }

    static void contention() throws Exception {
        together(Protocols::increment, Protocols::increment, () -> {
            synchronized (lock) {
                increment();
            }
        });
        check(count == 3);
    }

    static void hashing() throws Exception {
        int[] hashes = new int[2];
        together(() -> hashes[0] = lock.hashCode(), Protocols::increment, () -> {
            synchronized (lock) {
                hashes[1] = lock.hashCode();
            }
        });
        check(hashes[0] == hashes[1] && hashes[0] == lock.hashCode());
    }

    static void waiting() throws Exception {
        Work await = () -> {
            synchronized (lock) {
                while (count == 0) lock.wait();
            }
        };
        Work awaitBriefly = () -> {
            synchronized (lock) {
                if (count == 0) lock.wait(1);
            }
        };
        together(await, awaitBriefly, () -> {
            synchronized (lock) {
                increment();
                lock.notifyAll();
            }
        });
    }

    /** The wait leaves an idle monitor, which is then entered and hashed while it may be deflated. */
    static void deflation() throws Exception {
        synchronized (lock) {
            lock.wait(1);
        }
        int[] hash = new int[1];
        together(Protocols::increment, () -> {
            hash[0] = lock.hashCode();
            increment();
        });
        check(count == 2 && hash[0] == lock.hashCode());
    }

    static void nest(Object[] locks, int depth) {
        if (depth == locks.length) {
            increment();
            return;
        }
        synchronized (locks[depth]) {
            nest(locks, depth + 1);
        }
    }

    static void nesting() throws Exception {
        Object[] locks = {lock, new Object(), new Object(), lock, new int[0], new Object(), new int[0], new int[0], new int[0]};
        together(Protocols::increment, () -> nest(locks, 0));
        check(count == 2);
    }

    /** The second block can meet the first one's monitor as it is deflated, and then wait in a new one. */
    static void reinflation() throws Exception {
        for (int i = 0; i < 3; i++) {
            synchronized (lock) {
                lock.wait(1);
            }
            increment();
        }
    }

    /** Two threads take over the biases of a third, past the bulk rebias and the bulk revoke. */
    static void bulk() throws Exception {
        int[][] counts = new int[45][1];
        StringBuilder[] items = new StringBuilder[counts.length];
        for (int i = 0; i < items.length; i++) items[i] = new StringBuilder();
        Work visit = () -> {
            for (int i = 0; i < items.length; i++) {
                synchronized (items[i]) {
                    counts[i][0]++;
                }
            }
        };
        visit.run();
        together(visit, visit, visit);
        for (int[] visits : counts) check(visits[0] == 4);
    }

    static void collecting() throws Exception {
        together(System::gc, Protocols::increment, Protocols::increment);
        check(count == 2);
    }

    static void spinning() throws Exception {
        together(() -> {
            Thread.sleep(20);
            count = 7;
            flag = true;
        }, () -> {
            while (!flag) {}
            check(count == 7);
        });
    }

    static void library() throws Exception {
        ReentrantLock guard = new ReentrantLock();
        CountDownLatch done = new CountDownLatch(2);
        Work work = () -> {
            guard.lock();
            count++;
            guard.unlock();
            done.countDown();
        };
        together(work, work, () -> check(done.await(5, TimeUnit.SECONDS) && count == 2));
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "contention" -> contention();
            case "hashing" -> hashing();
            case "waiting" -> waiting();
            case "deflation" -> deflation();
            case "reinflation" -> reinflation();
            case "nesting" -> nesting();
            case "bulk" -> bulk();
            case "collecting" -> collecting();
            case "spinning" -> spinning();
            case "library" -> library();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
