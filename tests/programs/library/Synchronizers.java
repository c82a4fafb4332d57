import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Latches, semaphores, barriers and blocking queues. */
public class Synchronizers {
    public static void main(String[] args) throws Exception {
        CountDownLatch latch = new CountDownLatch(3);
        show(latch.await(1, TimeUnit.MILLISECONDS));
        inParallel(3, () -> {
            latch.countDown();
            latch.await();
        });
        show(latch.getCount());
        Semaphore permits = new Semaphore(2);
        AtomicInteger inside = new AtomicInteger();
        inParallel(4, () -> {
            for (int i = 0; i < 5; i++) {
                permits.acquire();
                if (inside.incrementAndGet() > 2) show("too many");
                Thread.yield();
                inside.decrementAndGet();
                permits.release();
            }
        });
        show(permits.tryAcquire(3), permits.drainPermits());
        AtomicInteger indices = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(3, () -> show("all here"));
        inParallel(3, () -> {
            indices.addAndGet(barrier.await());
            indices.addAndGet(barrier.await());
        });
        fails(() -> barrier.await(1, TimeUnit.MILLISECONDS));
        show(indices, barrier.isBroken());
        fails(() -> barrier.await());
        relay(new ArrayBlockingQueue<>(2));
        relay(new LinkedBlockingQueue<>());
        relay(new SynchronousQueue<>());
        relay(new PriorityBlockingQueue<>());
        BlockingQueue<Integer> full = new ArrayBlockingQueue<>(1);
        show(full.offer(1), full.offer(2, 1, TimeUnit.MILLISECONDS), full.remainingCapacity());
        fails(() -> full.add(3));
    }

    static void relay(BlockingQueue<Integer> queue) throws Exception {
        Thread producer = new Thread(() -> {
            try {
                for (int i = 0; i < 8; i++) queue.put(i);
            } catch (InterruptedException interrupt) {
                show(interrupt);
            }
        });
        producer.start();
        List<Integer> received = new ArrayList<>();
        while (received.size() < 8) received.add(queue.take());
        producer.join();
        show(received, queue.poll(1, TimeUnit.MILLISECONDS));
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
