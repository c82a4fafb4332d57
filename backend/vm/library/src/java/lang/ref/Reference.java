package java.lang.ref;

/** A reference that the collector treats specially. */
public abstract class Reference<T> {
    private T referent;

    Reference(T referent) {
        this.referent = referent;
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

    /** Being an argument of a call is all it takes to keep the object alive until here. */
    public static void reachabilityFence(Object object) {}
}
