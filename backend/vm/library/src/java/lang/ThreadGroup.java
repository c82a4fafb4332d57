package java.lang;

import java.util.Objects;
import java.util.stream.Stream;

/** A named set of threads. It keeps no list: its members are the live threads that name it or a group below it. */
public class ThreadGroup implements Thread.UncaughtExceptionHandler {
    static final ThreadGroup MAIN = new ThreadGroup(new ThreadGroup(), "main");

    private final ThreadGroup parent;
    private final String name;

    private ThreadGroup() {
        parent = null;
        name = "system";
    }

    public ThreadGroup(String name) {
        this(Thread.currentThread().getThreadGroup(), name);
    }

    public ThreadGroup(ThreadGroup parent, String name) {
        this.parent = Objects.requireNonNull(parent);
        this.name = name;
    }

    public final String getName() {
        return name;
    }

    public final ThreadGroup getParent() {
        return parent;
    }

    public final int getMaxPriority() {
        return Thread.MAX_PRIORITY;
    }

    public final boolean parentOf(ThreadGroup group) {
        return group != null && (group == this || parentOf(group.parent));
    }

    private Stream<Thread> members() {
        return Thread.live().filter(thread -> parentOf(thread.getThreadGroup()));
    }

    public int activeCount() {
        return (int) members().count();
    }

    public int enumerate(Thread[] threads) {
        Object[] found = members().limit(threads.length).toArray();
        System.arraycopy(found, 0, threads, 0, found.length);
        return found.length;
    }

    public final void interrupt() {
        members().forEach(Thread::interrupt);
    }

    public void uncaughtException(Thread thread, Throwable thrown) {
        Thread.UncaughtExceptionHandler next = parent != null ? parent : Thread.getDefaultUncaughtExceptionHandler();
        if (next != null) {
            next.uncaughtException(thread, thrown);
        } else {
            jdk.internal.misc.VM.reportUncaught();
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace(System.err);
        }
    }

    public String toString() {
        return getClass().getName() + "[name=" + name + ",maxpri=" + getMaxPriority() + "]";
    }
}
