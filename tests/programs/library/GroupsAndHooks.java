import java.util.stream.*;

/** Thread groups, other threads' stacks, and hooks after the last thread. */
public class GroupsAndHooks {
    static void nap() {
        try {
            Thread.sleep(100_000);
        } catch (InterruptedException woken) {
            return;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        show(main + " " + main.getThreadGroup() + " " + Thread.activeCount() + " " + main.getStackTrace()[1]);
        ThreadGroup group = new ThreadGroup("nappers");
        Thread[] threads = {new Thread(group, GroupsAndHooks::nap, "a"),
                new Thread(new ThreadGroup(group, "inner"), GroupsAndHooks::nap, "b")};
        show(threads[0].getStackTrace().length);
        for (Thread thread : threads) thread.start();
        while (threads[1].getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        show(group.activeCount() + " " + Thread.activeCount() + " " + threads[1]);
        show(Stream.of(threads[1].getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("nap")));
        show(group.enumerate(new Thread[5]) + " " + Thread.getAllStackTraces().containsKey(threads[0]));
        group.interrupt();
        for (Thread thread : threads) thread.join();
        show(threads[0].getThreadGroup() + " " + threads[0].getStackTrace().length);

        Thread removed = new Thread(() -> show("removed hook"));
        Runtime.getRuntime().addShutdownHook(removed);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> show("hook, main alive: " + main.isAlive())));
        show(Runtime.getRuntime().removeShutdownHook(removed));
        new Thread(() -> {
            while (main.isAlive()) Thread.yield();
            show("last thread");
        }).start();
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
