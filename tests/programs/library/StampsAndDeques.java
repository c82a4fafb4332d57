import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** StampedLock, the concurrent deques, accumulators and futures that time out. */
public class StampsAndDeques {
    static int x, y;

    public static void main(String[] args) throws Exception {
        StampedLock lock = new StampedLock();
        BlockingDeque<Integer> deque = new LinkedBlockingDeque<>(2);
        Thread writer = new Thread(() -> {
            for (int i = 1; i <= 50; i++) {
                long stamp = lock.writeLock();
                x++;
                y++;
                lock.unlockWrite(stamp);
                while (!deque.offerFirst(i)) Thread.yield();
            }
        });
        writer.start();
        LongAccumulator skew = new LongAccumulator(Math::max, 0);
        DoubleAdder total = new DoubleAdder();
        for (int i = 1; i <= 50; i++) {
            long stamp = lock.tryOptimisticRead();
            int difference = x - y;
            if (!lock.validate(stamp)) {
                stamp = lock.readLock();
                difference = x - y;
                lock.unlock(stamp);
            }
            skew.accumulate(Math.abs(difference));
            total.add(deque.takeLast() * i);
        }
        writer.join();
        show(skew + " " + total);

        Deque<String> ends = new ConcurrentLinkedDeque<>();
        ends.push("b");
        ends.addFirst("a");
        ends.addLast("c");
        show(ends.descendingIterator().next() + ends.pollLast() + ends.pop() + ends);
        show(new CompletableFuture<String>().completeOnTimeout("late", 10, TimeUnit.MILLISECONDS).get());
        show(new CompletableFuture<String>().orTimeout(10, TimeUnit.MILLISECONDS)
                .exceptionally(Object::toString).get());
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
