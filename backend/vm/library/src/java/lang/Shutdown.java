package java.lang;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** The shutdown hooks. It is initialised when the first is added. */
final class Shutdown {
    private static final List<Thread> HOOKS = new CopyOnWriteArrayList<>();
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    /** The VM takes this and starts it, when the last thread that is not a daemon ends. */
    private static Thread destroyer = new Thread(() -> System.exit(0), "DestroyJavaVM");

    static {
        destroyer.setDaemon(false);
        System.hasHooks = true;
    }

    private Shutdown() {}

    static void add(Thread hook) {
        if (BEGUN.get()) throw new IllegalStateException("Shutdown in progress");
        if (hook.isAlive()) throw new IllegalArgumentException("Hook already running");
        if (HOOKS.contains(hook)) throw new IllegalArgumentException("Hook previously registered");
        HOOKS.add(hook);
    }

    static boolean remove(Thread hook) {
        if (BEGUN.get()) throw new IllegalStateException("Shutdown in progress");
        return HOOKS.remove(hook);
    }

    /** Returns only to its first caller, whose exit status therefore counts. */
    static void runHooks() {
        if (!BEGUN.compareAndSet(false, true)) {
            while (true) LockSupport.park();
        }
        for (Thread hook : HOOKS) {
            if (hook.getState() == Thread.State.NEW) hook.start();
        }
        for (Thread hook : HOOKS) {
            while (hook.isAlive()) {
                try {
                    hook.join();
                } catch (InterruptedException ignored) {
                    // Nothing may cut the hooks short.
                }
            }
        }
    }
}
