public class LockOrder {
    static final Object left = new Object(), right = new Object();

    static void both(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {}
        }
    }

    public static void main(String[] args) throws Exception {
        new Thread(() -> both(left, right), "alice").start();
        new Thread(() -> both(right, left), "bob").start();
    }
}
