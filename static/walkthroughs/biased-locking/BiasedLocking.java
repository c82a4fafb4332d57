public class BiasedLocking {
    static final Account first = new Account();
    static final Account second = new Account();
    static final Account third = new Account();

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            first.deposit(0);
            second.deposit(0);
            third.deposit(0);
            first.deposit(20); // slowly
        }, "alice").start();

        Thread.sleep(10); // alice is inside first
        new Thread(() -> {
            first.deposit(0);
            second.deposit(0);
            third.deposit(0);
            second.hashCode();
        }, "bob").start();
    }
}

class Account {
    private int deposits;

    void deposit(int millis) {
        synchronized (this) {
            deposits++;
            if (millis > 0) pause(millis);
        }
    }

    static void pause(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
