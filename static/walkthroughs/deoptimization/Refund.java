public class Refund {
    static int fee(int amount) {
        if (amount < 0) {
            return 0;
        }
        return amount / 100;
    }

    static int total(int amount) {
        return amount + fee(amount);
    }

    static void sell() {
        for (int i = 0; i < 25_000; i++) {
            total(250);
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        sell();
        System.out.println(total(-250));
        Thread.sleep(50);
        sell();
    }
}
