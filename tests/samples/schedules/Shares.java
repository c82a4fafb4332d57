import java.nio.file.*;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicInteger;

/** Programs for a search in several processes. The argument names one. */
public class Shares {
    static final AtomicInteger state = new AtomicInteger();
    static volatile Box alias;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "short" -> mix(2, 1);
            // Each order of its steps leaves another state, so its search never ends.
            case "endless" -> mix(4, 20);
            case "world" -> {
                long sum = 0;
                for (Scanner input = new Scanner(System.in); input.hasNext(); ) sum += input.next().length();
                System.out.println(sum + " " + Files.readString(Path.of("note.txt")));
            }
            case "compiled-only" -> readWhileWritten();
            default -> System.exit(9);
        }
    }

    static void mix(int threads, int steps) {
        for (int number = 1; number <= threads; number++) {
            int own = number;
            new Thread(() -> {
                for (int step = 0; step < steps; step++) state.updateAndGet(value -> 31 * value + own);
            }).start();
        }
    }

    static class Box {
        int value;
    }

    static void readWhileWritten() {
        Box box = alias = new Box();
        new Thread(() -> box.value = 1).start();
        if (goesBack(box, alias)) throw new IllegalStateException("an older value came after a newer");
    }

    /** Only code that reuses the first load can see this. */
    static boolean goesBack(Box one, Box same) {
        int first = one.value, second = same.value, third = one.value;
        return first + third < second;
    }
}
