import java.util.Arrays;

/** Programs whose accesses differ from what their source suggests. The argument names one. */
public class Accesses {
    static int x, unused;
    static final int[] cells = new int[2];

    static class Lazy {
        static int count = Integer.parseInt("0");
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            switch (args[0]) {
                case "first-use" -> Lazy.count++;
                case "library-writes" -> Arrays.fill(cells, 5);
                default -> x = 7;
            }
        });
        other.start();
        switch (args[0]) {
            case "twice" -> check(twice() == 0);
            case "in-loop" -> check(inLoop(new Box()) == 15);
            case "for-nothing" -> forNothing();
            case "first-use" -> Lazy.count++;
            case "library-writes" -> cells[0]++;
            default -> System.exit(9);
        }
        other.join();
    }

    static class Box {
        int value = 3;
    }

    static int twice() {
        int a = x;
        int b = x;
        return b - a;
    }

    static int inLoop(Box box) {
        int sum = 0, turns = 0;
        do sum += box.value; while (++turns < 5);
        return sum;
    }

    static void forNothing() {
        int ignored = unused;
    }

    static void check(boolean holds) {
        if (!holds) throw new IllegalStateException("it happened");
    }
}
