public class Lightweight {
    static final Object account = new Object();
    static final Object ledger = new Object();

    public static void main(String[] args) throws Exception {
        new Thread(Lightweight::transfer, "alice").start();
        Thread.sleep(10); // alice gets there first
        new Thread(Lightweight::audit, "bob").start();
    }

    static void transfer() {
        synchronized (account) {
            synchronized (account) {
                synchronized (ledger) {
                    slowWork();
                }
            }
        }
    }

    static void audit() {
        synchronized (account) {
            System.out.println("audited");
        }
    }

    static void slowWork() {
        try {
            Thread.sleep(20);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
