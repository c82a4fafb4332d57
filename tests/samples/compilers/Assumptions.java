/** Warms up one kind of assumption, named by the argument, and then breaks it. */
public class Assumptions {
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    interface Step { int from(int n); }
    static final class Up implements Step { public int from(int n) { return n + 1; } }
    static final class Down implements Step { public int from(int n) { return n - 1; } }
    static class Table { int base; }

    static final Object lock = new Object();
    static Table table = new Table();

    static int inner(int n) {
        synchronized (lock) {
            return n < 0 ? (Thread.holdsLock(lock) ? -n : 0) : n;
        }
    }

    static int outer(int n) { return 2 * inner(n); }
    static int advance(Step step, int n) { return step.from(n); }
    static int offset(int n) { return table.base + n; }

    static Shape shape = new Shape();

    /** Sleeps while another thread replaces the shape. */
    static int measure(int millis) throws InterruptedException {
        int before = shape.sides();
        Thread.sleep(millis);
        return before + shape.sides();
    }

    interface Call { int run() throws InterruptedException; }

    static void warm(Call call) throws InterruptedException {
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 1000; i++) call.run();
            Thread.sleep(5);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "branch" -> {
                warm(() -> outer(1));
                System.out.println(outer(-21) + " " + Thread.holdsLock(lock));
            }
            case "hierarchy" -> {
                warm(() -> measure(0));
                new Thread(() -> shape = new Square()).start();
                System.out.println(measure(50));
            }
            case "receiver" -> {
                Step up = new Up();
                warm(() -> advance(up, 1));
                for (int i = 0; i < 6; i++) System.out.print(advance(new Down(), i + 1));
            }
            case "object" -> {
                warm(() -> offset(1));
                table = new Table();
                table.base = 40;
                System.gc();
                System.out.println(offset(2));
            }
        }
        Thread.sleep(100);
        warm(() -> Math.abs(args.length));
    }
}
