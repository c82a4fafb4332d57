import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Names, states, interrupts, handlers and thread-local values. */
public class ThreadBasics {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        show(main, main.isDaemon(), main.getState());
        ThreadLocal<Integer> own = ThreadLocal.withInitial(() -> 1);
        ThreadLocal<String> inherited = new InheritableThreadLocal<>();
        own.set(2);
        inherited.set("from main");
        Thread child = new Thread(() -> show(Thread.currentThread().getName(), own.get(), inherited.get()));
        show(child.getState());
        child.start();
        child.join();
        show(child.getState(), child.isAlive(), own.get());
        fails(() -> child.start());
        Thread sleeper = new Thread(() -> fails(() -> Thread.sleep(60000)), "sleeper");
        sleeper.start();
        while (sleeper.getState() != Thread.State.TIMED_WAITING) Thread.yield();
        sleeper.join(5);
        show(sleeper.isAlive());
        sleeper.interrupt();
        sleeper.join();
        main.interrupt();
        LockSupport.park();
        show(main.isInterrupted(), Thread.interrupted(), Thread.interrupted());
        fails(() -> Thread.sleep(-1));
        show(TimeUnit.SECONDS.toMillis(3), TimeUnit.MILLISECONDS.toMinutes(150000),
                TimeUnit.DAYS.toNanos(Long.MAX_VALUE));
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

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
