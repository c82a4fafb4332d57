package hotglass;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Runs once, before the boot image is taken. It has the library set up what most programs use, which a search would
 * otherwise repeat in every schedule. It must leave nothing that a program could notice.
 */
final class WarmUp {
    /** Those that this JDK lacks are passed over. None of them starts a thread or reads a property of the program's. */
    private static final String[] CONCURRENT_CLASSES = {
        "ArrayBlockingQueue", "ConcurrentLinkedDeque", "ConcurrentLinkedQueue", "ConcurrentLinkedQueue$Node",
        "CopyOnWriteArrayList", "CountDownLatch$Sync", "CyclicBarrier", "Executors", "FutureTask",
        "LinkedBlockingQueue", "Semaphore$NonfairSync", "ThreadPoolExecutor", "ThreadPoolExecutor$Worker", "TimeUnit",
        "atomic.AtomicBoolean", "atomic.AtomicInteger", "atomic.AtomicIntegerArray", "atomic.AtomicLong",
        "atomic.AtomicReference", "atomic.AtomicReferenceArray", "atomic.LongAdder", "atomic.Striped64$Cell",
        "locks.AbstractQueuedSynchronizer$ConditionObject", "locks.AbstractQueuedSynchronizer$Node",
        "locks.LockSupport", "locks.ReentrantLock$NonfairSync", "locks.ReentrantReadWriteLock",
    };

    private WarmUp() {}

    /** Gives the library's version. */
    static String run() throws IOException {
        for (String name : CONCURRENT_CLASSES) initialize("java.util.concurrent." + name);
        initialize("java.lang.Thread$State");
        initialize("java.lang.Thread$ThreadNumbering");
        // This starts the Common-Cleaner.
        new FileInputStream("/dev/null").close();
        PrintStream nowhere = new PrintStream(new OutputStream() {
            public void write(int value) {}
        });
        nowhere.printf("%s %5d %.2f%n", Arrays.asList('c', true, 1L, 0.5f, 0.5), 1000, 0.5);
        nowhere.println(Arrays.stream("a b".split("\\s+")).sorted().collect(Collectors.toList()));
        nowhere.println(new ConcurrentHashMap<>().put(new ArrayDeque<>().toString(), new StringBuffer()));
        new IllegalStateException().printStackTrace(nowhere);
        return System.getProperty("java.runtime.version");
    }

    private static void initialize(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException absent) {
            // Another release has it.
        }
    }
}
