public class Tiers {
    static int square(int n) {
        return n * n;
    }

    static int distance(int x, int y) {
        return square(x) + square(y);
    }

    public static void main(String[] args)
            throws InterruptedException {
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            total += distance(i % 9, 4);
        }
        System.out.println(total);
        Thread.sleep(50);
    }
}
