public class Pricing {
    static class Tariff {
        int rate = 3;
    }

    static Tariff tariff = new Tariff();

    static int price(int units) {
        return tariff.rate * units;
    }

    public static void main(String[] args)
            throws InterruptedException {
        int total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += price(i % 4);
        }
        tariff = null;
        System.gc();

        Thread.sleep(1);
        System.gc();
        Thread.sleep(1);
        System.out.println(total);
    }
}
