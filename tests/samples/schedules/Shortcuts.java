import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Programs that a search could misjudge by taking a shortcut. The argument names one. */
public class Shortcuts {
    static volatile boolean flag;
    static int plain;
    static Object shared;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "daemon-throws" -> daemon(() -> check(false));
            case "daemon-after-sleep" -> daemon(() -> { sleep(1); check(false); });
            case "daemons-deadlock" -> {
                Object one = new Object(), other = new Object();
                daemon(() -> { synchronized (one) { synchronized (other) { plain++; } } });
                daemon(() -> { synchronized (other) { synchronized (one) { plain++; } } });
            }
            case "exit" -> { start(() -> check(false)); System.exit(0); }
            case "halt" -> { start(() -> check(false)); Runtime.getRuntime().halt(0); }

            case "final" -> { start(() -> check(!(shared instanceof Leaky it) || it.value == 7)); new Leaky(); }
            case "final-of-subclass" -> { start(() -> check(!(shared instanceof Derived it) || it.value == 7)); new Derived(); }
            case "final-by-lambda" -> new Starter();
            case "final-safe" -> { start(() -> check(!(shared instanceof Tight it) || it.value == 7)); shared = new Tight(); }

            case "polls" -> { start(() -> flag = true); for (int i = 0; i < 500 && !flag; i++) {} check(flag); }
            case "polls-under-lock" -> { start(Shortcuts::set); for (int i = 0; i < 500 && !get(); i++) {} check(get()); }
            case "yields" -> { start(() -> flag = true); for (int i = 0; i < 50; i++) Thread.yield(); check(flag); }
            case "polls-is-alive" -> { Thread it = start(() -> {}); for (int i = 0; i < 500 && it.isAlive(); i++) {} check(!it.isAlive()); }
            case "computes" -> {
                start(() -> flag = true);
                long sum = 0;
                for (int i = 0; i < 1_500_000; i++) sum += i;
                check(flag && sum != 0);
            }

            case "spins" -> { start(() -> flag = true); while (!flag) Thread.onSpinWait(); }
            case "spins-yielding" -> { start(() -> flag = true); while (!flag) Thread.yield(); }
            case "spins-under-lock" -> { start(Shortcuts::set); while (!get()) {} }
            case "spins-on-cas" -> {
                AtomicBoolean taken = new AtomicBoolean(true);
                start(() -> taken.set(false));
                while (!taken.compareAndSet(false, true)) {}
            }
            case "spins-counting" -> { start(() -> flag = true); long turns = 0; while (!flag) turns++; check(turns >= 0); }

            case "ended" -> {
                Thread it = start(() -> plain = 1);
                check(plain == 0 || !it.isAlive());
            }
            case "terminated" -> {
                Thread it = start(() -> plain = 1);
                check(plain == 0 || it.getState() == Thread.State.TERMINATED);
            }
            case "started" -> {
                Thread it = new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); });
                it.setDaemon(true);
                start(() -> check(it.isAlive() == it.isAlive()));
                it.start();
            }
            case "group-grows", "group-shrinks" -> {
                ThreadGroup group = new ThreadGroup("counted");
                Thread it = new Thread(group, () -> { while (args[0].equals("group-grows")) java.util.concurrent.locks.LockSupport.park(); });
                it.setDaemon(true);
                if (args[0].equals("group-shrinks")) it.start();
                start(() -> check(group.activeCount() == group.activeCount()));
                if (args[0].equals("group-grows")) it.start();
            }
            case "seen-blocked" -> {
                Thread it = start(() -> { synchronized (Shortcuts.class) { plain++; } });
                synchronized (Shortcuts.class) { check(it.getState() != Thread.State.BLOCKED); }
            }
            case "initializer" -> { start(() -> check(!Lazy.BY.equals("main"))); Lazy.BY.length(); }
            case "library-read-last" -> {
                AtomicBoolean published = new AtomicBoolean();
                start(() -> { plain = 1; published.set(true); });
                check(plain == 0 || published.get());
            }
            case "cas-on-element" -> {
                AtomicIntegerArray cells = new AtomicIntegerArray(1);
                start(() -> { int first = cells.get(0); check(flag || first == cells.get(0)); });
                cells.compareAndSet(0, 0, 1);
                cells.compareAndSet(0, 1, 2);
            }
            case "clone" -> {
                Pair pair = new Pair();
                start(() -> { Pair copy = pair.clone(); check(copy.left == copy.right); });
                pair.left = 1;
                pair.right = 1;
            }
            case "clock" -> {
                long[] times = new long[2];
                Thread it = start(() -> times[0] = System.nanoTime());
                long before = System.nanoTime(), after = System.nanoTime();
                it.join();
                check(times[0] < before || times[0] > after);
            }
            case "overtakes-bias" -> {
                Object lock = new Object();
                synchronized (lock) { plain = 0; }
                start(() -> { synchronized (lock) { check(plain != 1); } });
                synchronized (lock) { plain = 1; }
                synchronized (lock) { plain = 2; }
            }

            case "torn-copy" -> {
                int[] ones = {1, 1}, target = {0, 0};
                start(() -> { int first = target[0]; check(first <= target[1]); });
                System.arraycopy(ones, 0, target, 0, 2);
            }
            case "stack" -> { Thread it = start(() -> plain = 1); it.getStackTrace(); }
            case "timeout" -> {
                CountDownLatch done = new CountDownLatch(1);
                start(done::countDown);
                check(done.await(5, TimeUnit.SECONDS));
            }
            case "random" -> check(new java.util.Random().nextInt(1000) != -1);

            case "races-for-ever" -> { start(() -> { while (true) plain++; }); while (true) { int seen = plain; Thread.yield(); plain = seen + 1; } }

            case "handled" -> throwUnder((thread, thrown) -> System.out.println("handled"));
            case "handled-in-main" -> {
                Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("handled"));
                check(false);
            }
            case "handler-throws" -> throwUnder((thread, thrown) -> check(false));
            case "handler-exits" -> throwUnder((thread, thrown) -> System.exit(3));
            case "handler-delegates" -> throwUnder((thread, thrown) -> thread.getThreadGroup().uncaughtException(thread, thrown));
            default -> System.exit(9);
        }
    }

    static class Leaky {
        final int value;

        Leaky() {
            shared = this;
            value = Integer.parseInt("7");
        }
    }

    static class Base {
        Base() { register(); }

        void register() { shared = this; }
    }

    static class Derived extends Base {
        final int value = Integer.parseInt("7");
    }

    static class Starter {
        final int value;

        Starter() {
            start(this::look);
            value = 7;
        }

        void look() { check(value == 7); }
    }

    static class Tight {
        final int value = Integer.parseInt("7");
    }

    static class Pair implements Cloneable {
        int left, right;

        public Pair clone() {
            try { return (Pair) super.clone(); } catch (CloneNotSupportedException e) { throw new Error(e); }
        }
    }

    static class Lazy { static final String BY = Thread.currentThread().getName(); }

    static synchronized void set() { plain = 1; }

    static synchronized boolean get() { return plain == 1; }

    static void check(boolean holds) {
        if (!holds) throw new IllegalStateException("it happened");
    }

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    static void daemon(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.start();
    }

    static void throwUnder(Thread.UncaughtExceptionHandler handler) {
        Thread thread = new Thread(() -> check(false));
        thread.setUncaughtExceptionHandler(handler);
        thread.start();
    }

    static void sleep(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new Error(e); }
    }
}
