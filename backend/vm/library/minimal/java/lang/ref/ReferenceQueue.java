package java.lang.ref;

/** Where cleared references arrive. The latest is taken first. */
public class ReferenceQueue<T> {
    private static final long NANOS_PER_MILLI = 1000000;

    private final Object lock = new Object();
    private Reference<?> head;

    // A program without a queue has no use for the thread.
    static {
        Thread handler = new Thread("Reference Handler") {
            public void run() {
                while (true) awaitPending().joinQueue();
            }
        };
        handler.setDaemon(true);
        handler.start();
    }

    /** The next reference that the collector has cleared and that has a queue. */
    static native Reference<?> awaitPending();

    public Reference<? extends T> poll() {
        synchronized (lock) {
            Reference<?> first = head;
            if (first == null) return null;
            head = first.next;
            first.next = null;
            return (Reference<? extends T>) first;
        }
    }

    public Reference<? extends T> remove() throws InterruptedException {
        return remove(0);
    }

    public Reference<? extends T> remove(long timeout) throws InterruptedException {
        if (timeout < 0) throw new IllegalArgumentException("Negative timeout value");
        long start = System.nanoTime();
        synchronized (lock) {
            while (head == null) {
                long left = timeout - (System.nanoTime() - start) / NANOS_PER_MILLI;
                if (timeout > 0 && left <= 0) return null;
                lock.wait(timeout > 0 ? left : 0);
            }
            return poll();
        }
    }

    final boolean add(Reference<?> reference) {
        synchronized (lock) {
            if (reference.queue == null) return false;
            reference.queue = null;
            reference.next = head;
            head = reference;
            lock.notifyAll();
            return true;
        }
    }
}
