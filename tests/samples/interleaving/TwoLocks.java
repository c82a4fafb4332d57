import java.util.concurrent.locks.*;

/** Two threads take two ReentrantLocks in opposite order. */
public class TwoLocks {
    static final Lock left = new ReentrantLock(), right = new ReentrantLock();

    static void takeBoth(Lock first, Lock second) {
        first.lock();
        second.lock();
        second.unlock();
        first.unlock();
    }

    public static void main(String[] args) {
        new Thread(() -> takeBoth(left, right), "alice").start();
        new Thread(() -> takeBoth(right, left), "bob").start();
    }
}
