package java.lang.ref;

/** A reference that the collector treats specially. */
public abstract class Reference<T> {
    /** Volatile so that optimized code reads it anew after a collection. */
    private volatile T referent;
    /** Where it goes once it is cleared; null if nowhere, or if it has gone there. The VM reads this field. */
    volatile ReferenceQueue<? super T> queue;
    /** Its successor in that queue. */
    Reference<?> next;

    Reference(T referent, ReferenceQueue<? super T> queue) {
        this.referent = referent;
        this.queue = queue;
    }

    public T get() {
        return referent;
    }

    public void clear() {
        referent = null;
    }

    public final boolean refersTo(T object) {
        return referent == object;
    }

    public boolean enqueue() {
        referent = null;
        return joinQueue();
    }

    final boolean joinQueue() {
        ReferenceQueue<? super T> target = queue;
        return target != null && target.add(this);
    }

    /** Being an argument of a call is all it takes to keep the object alive until here. */
    public static void reachabilityFence(Object object) {}
}
