public class Uncontended {
    public static void main(String[] args) {
        Account account = new Account();
        account.deposit(100);
    }
}

class Account {
    private int balance;
    private int entries;

    void deposit(int amount) {
        synchronized (this) {
            balance += amount;
            addEntry();
        }
    }

    void addEntry() {
        synchronized (this) {
            entries++;
        }
    }
}
