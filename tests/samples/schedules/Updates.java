import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/** Two threads that read a variable and write it, and check nothing. The argument names what they do. */
public class Updates {
    static int count, flags, highest, level = 3;
    static long total;
    static double balance = 100;
    static boolean on, found;
    static Integer boxed = 0;
    static String text = "", cached;
    static Node head;
    static List<Integer> snapshot = List.of();
    static volatile int version, turn;
    static final int[] cells = {1, 1, 1}, samples = {4, 9};
    static final Object lock = new Object();

    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static class Cell {
        int value;

        int get() { return value; }
        void set(int value) { this.value = value; }
        synchronized int getLocked() { return get(); }
        synchronized void setLocked(int value) { set(value); }

        synchronized boolean compareAndSet(int expected, int next) {
            if (value != expected) return false;
            value = next;
            return true;
        }
    }

    public static void main(String[] args) throws Exception {
        IntConsumer work = args[0].equals("lost") ? lost(args[1]) : kept(args[1]);
        Thread first = new Thread(() -> work.accept(0)), second = new Thread(() -> work.accept(1));
        first.start();
        second.start();
        first.join();
        second.join();
    }

    static IntConsumer lost(String name) {
        Cell cell = new Cell();
        return switch (name) {
            case "local" -> me -> {
                int seen = count;
                count = seen + 1;
            };
            case "accessors" -> me -> cell.setLocked(cell.getLocked() + 1);
            case "checked" -> me -> {
                if (cell.get() < 10) cell.set(cell.get() + 1);
            };
            case "element" -> me -> {
                if (cells[1] > 0) cells[1] *= 2;
            };
            case "logged" -> me -> {
                int seen = count;
                if (seen == 0) System.out.println("first, at " + count);
                count = seen + 1;
            };
            case "sleep" -> me -> {
                double before = balance;
                pause();
                balance = before * 1.05;
            };
            case "collection" -> me -> {
                int seen = cell.value;
                System.gc();
                pause();
                cell.value = seen + 1;
            };
            case "collected-box" -> me -> {
                if (me == 0) boxed = 1000;
                int seen = boxed;
                pause();
                System.gc();
                boxed = seen + 1;
            };
            case "helper" -> me -> total = plus(total, 5);
            case "loop" -> me -> {
                long sum = total;
                for (int i = 0; i < 50; i++) sum += cells[i % 3];
                total = sum;
            };
            case "finally" -> me -> {
                int seen = count;
                try {
                    Integer.parseInt("x");
                } catch (NumberFormatException expected) {
                    seen += 2;
                } finally {
                    count = seen;
                }
            };
            case "lambda" -> me -> {
                int seen = count;
                List.of(1).forEach(step -> count = seen + step);
            };
            case "boxed" -> me -> boxed++;
            case "string" -> me -> text += me;
            case "push" -> me -> head = new Node(me, head);
            case "link" -> me -> {
                Node node = new Node(me, null);
                node.next = head;
                head = node;
            };
            case "copy-on-write" -> me -> {
                List<Integer> copy = new ArrayList<>();
                copy.addAll(snapshot);
                copy.add(me);
                snapshot = List.copyOf(copy);
            };
            case "toggle" -> me -> on = !on;
            case "other-bits" -> me -> flags |= 1 << me;
            case "maximum" -> me -> highest = Math.max(highest, samples[me]);
            default -> throw new IllegalArgumentException(name);
        };
    }

    static IntConsumer kept(String name) {
        Cell cell = new Cell();
        Cell[] own = {new Cell(), new Cell()};
        AtomicInteger atomic = new AtomicInteger();
        StampedLock stamped = new StampedLock();
        return switch (name) {
            case "restore" -> me -> {
                int saved = level;
                try {
                    if (me == 0) level = 7;
                } finally {
                    level = Objects.requireNonNull(saved);
                }
            };
            case "lazy" -> me -> {
                Node node = head;
                if (node == null) node = new Node(me, null);
                head = node;
            };
            case "lazy-helper" -> me -> cached = orMake(cached);
            case "default" -> me -> cached = Optional.ofNullable(cached).orElseGet(() -> new String("made"));
            case "hash" -> me -> {
                int hash = count;
                if (hash == 0) {
                    for (int digit : cells) hash = 31 * hash + digit;
                    count = hash;
                }
            };
            case "same-bit" -> me -> flags |= samples[0];
            case "found" -> me -> found |= text.isEmpty();
            case "same-maximum" -> me -> highest = Math.max(highest, samples[1]);
            case "last-wins" -> me -> {
                System.out.println("was " + (count + 1));
                count = me + 10;
            };
            case "own-cas" -> me -> {
                int seen;
                do seen = cell.getLocked(); while (!cell.compareAndSet(seen, seen + 1));
            };
            case "atomic" -> me -> count = atomic.incrementAndGet() + Integer.signum(level);
            case "versioned" -> me -> {
                while (true) {
                    int stamp = version, next = count + 1;
                    synchronized (lock) {
                        if (version != stamp) continue;
                        count = next;
                        version++;
                        return;
                    }
                }
            };
            case "optimistic" -> me -> {
                long stamp = stamped.tryOptimisticRead();
                int seen = boxed;
                if ((stamp = stamped.tryConvertToWriteLock(stamp)) == 0) {
                    stamp = stamped.writeLock();
                    seen = boxed;
                }
                boxed = seen + 1;
                stamped.unlockWrite(stamp);
            };
            case "rechecked" -> me -> {
                if (count < 5) synchronized (lock) {
                    if (count < 5) count++;
                }
            };
            case "turns" -> me -> {
                int seen;
                while ((seen = turn) % 2 != me) Thread.yield();
                turn = seen + 1;
            };
            case "neighbour" -> me -> {
                int before = cell.get();
                cell.set(own[me].get() + me + 1);
                own[me].set(before + 1);
            };
            case "shift" -> me -> {
                if (me == 1) cells[1] = 40;
                else for (int i = 2; i > 0; i--) cells[i] = cells[i - 1] + 1;
            };
            default -> throw new IllegalArgumentException(name);
        };
    }

    static long plus(long sum, int amount) {
        return amount == 0 ? sum : Math.addExact(sum, amount);
    }

    static String orMake(String known) {
        return known != null ? known : new String("made");
    }

    static void pause() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
