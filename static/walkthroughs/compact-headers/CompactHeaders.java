public class CompactHeaders {
    public static void main(String[] args) throws Exception {
        Account account = new Account();
        new Thread(() -> account.deposit(20), "alice").start();
        Thread.sleep(10); // alice gets there first
        new Thread(() -> {
            account.deposit(0);
            account.deposit(0);
        }, "bob").start();
        Thread.sleep(90_000); // the monitor lies idle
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
