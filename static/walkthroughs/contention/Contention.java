public class Contention {
    public static void main(String[] args) throws Exception {
        Account account = new Account();
        Thread alice = new Thread(() -> account.deposit(10), "alice");
        Thread bob = new Thread(() -> account.deposit(20), "bob");
        alice.start();
        Thread.sleep(10); // alice gets there first
        bob.start();
        Thread.sleep(90_000); // they finish, and the lock lies idle
    }
}

class Account {
    private int balance;

    void deposit(int amount) {
        synchronized (this) {
            balance += amount;
            slowWork();
        }
    }

    static void slowWork() {
        try {
            Thread.sleep(15);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
