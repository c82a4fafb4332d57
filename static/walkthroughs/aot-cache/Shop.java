public class Shop {
    static class Tax {
        static int percent = 20;
    }

    static int gross(int net) {
        return net + net * Tax.percent / 100;
    }

    public static void main(String[] args) {
        System.out.println("open");
        long takings = 0;
        for (int i = 0; i < 25_000; i++) {
            takings += gross(i);
        }
        System.out.println(takings);
    }
}
