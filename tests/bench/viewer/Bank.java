import java.util.Random;

/** Twenty threads lock a thousand accounts, and now and then all want the same one. */
public class Bank {
    static class Account {
        int[] history = {0};

        synchronized void deposit(int amount) {
            history = new int[] {history[0] + amount};
            if (amount == 0) Thread.yield();
        }
    }

    public static void main(String[] args) throws Exception {
        int deposits = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        Account[] accounts = new Account[1000];
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
        Thread[] tellers = new Thread[20];
        for (int i = 0; i < tellers.length; i++) {
            Random random = new Random(i);
            tellers[i] = new Thread(() -> {
                for (int n = 0; n < deposits; n++) {
                    int amount = random.nextInt(10);
                    accounts[amount == 0 ? 0 : random.nextInt(accounts.length)].deposit(amount);
                }
            }, "teller-" + i);
            tellers[i].start();
        }
        for (Thread teller : tellers) teller.join();
        System.out.println(accounts[1].history[0]);
    }
}
