public class Transfers {
    public static void main(String[] args) {
        Account checking = new Account();
        Account savings = new Account();
        new Thread(() -> checking.pay(savings, 10), "alice").start();
        new Thread(() -> savings.pay(checking, 20), "bob").start();
    }
}

class Account {
    private int balance = 100;

    void pay(Account payee, int amount) {
        synchronized (this) {
            synchronized (payee) {
                balance -= amount;
                payee.balance += amount;
            }
        }
    }
}
