import java.util.function.IntUnaryOperator;

/**
 * With "trap", price deoptimizes once. With "late", classes load in another order, and one appears that overrides
 * a method. The names Aa and BB have the same hash.
 */
public class Trained {
    static class Tax { static int rate = 3; int on(int n) { return n % rate; } }
    static class Levy extends Tax { int on(int n) { return 100; } }

    static int price(Tax tax, int n) { return n < 0 ? "refund".length() : n / 2 + tax.on(n); }
    static int Aa(int n) { return n % 5 + 1; }
    static int BB(int n) { return n % 7 + 2; }

    static long round(Tax tax, IntUnaryOperator twist) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += price(tax, i) + twist.applyAsInt(i);
        Thread.sleep(1);
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        String mode = String.join(" ", args);
        if (mode.contains("late")) System.out.println(new java.util.TreeMap<>(java.util.Map.of("a", new Levy())).size());
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            sum += round(mode.contains("late") ? new Levy() : new Tax(), n -> Aa(n) * BB(n));
            if (i == 100 && mode.contains("trap")) sum += price(null, -1);
        }
        System.out.println(sum);
    }
}
