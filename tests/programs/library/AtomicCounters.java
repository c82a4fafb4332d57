import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.atomic.LongAdder;

/** Atomics and concurrent collections under contention. */
public class AtomicCounters {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        AtomicLong highest = new AtomicLong();
        LongAdder sum = new LongAdder();
        AtomicIntegerArray slots = new AtomicIntegerArray(3);
        AtomicBoolean first = new AtomicBoolean();
        AtomicReference<String> text = new AtomicReference<>("");
        Map<Integer, Integer> tally = new ConcurrentHashMap<>();
        Queue<Integer> queue = new ConcurrentLinkedQueue<>();
        List<String> winners = new CopyOnWriteArrayList<>();
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        inParallel(3, () -> {
            if (first.compareAndSet(false, true)) winners.add("one");
            for (int i = 0; i < 30; i++) {
                highest.accumulateAndGet(count.incrementAndGet(), (a, b) -> Math.max(a, b));
                slots.incrementAndGet(i % 3);
                tally.merge(i % 15, 1, Integer::sum);
                queue.add(i);
                sum.add(queue.poll());
                seen.add(i);
            }
            text.updateAndGet(before -> before + "x");
        });
        show(count, highest, sum, slots, text, new TreeMap<>(tally), queue.isEmpty(), winners, seen.size());
        AtomicStampedReference<String> stamped = new AtomicStampedReference<>("a", 0);
        show(stamped.compareAndSet("a", "b", 1, 2), stamped.compareAndSet("a", "b", 0, 1), stamped.getStamp());
        fails(() -> tally.put(1, null));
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
