package java.util.concurrent.locks;

import java.io.Serializable;

/** A synchroniser that one thread may own. The VM reads the owner to find deadlocks. */
public abstract class AbstractOwnableSynchronizer implements Serializable {
    private Thread exclusiveOwnerThread;

    protected AbstractOwnableSynchronizer() {}

    protected final Thread getExclusiveOwnerThread() {
        return exclusiveOwnerThread;
    }

    protected final void setExclusiveOwnerThread(Thread owner) {
        exclusiveOwnerThread = owner;
    }
}
