import java.util.Arrays;

/** One call that goes through many bytes takes time, so a thread that repeats it lets a sleeper's time come. */
public class BulkWork {
    static final int SIZE = 1 << 18;
    static Object sink;

    public static void main(String[] args) {
        byte[] bytes = new byte[SIZE], other = new byte[SIZE];
        Object[] references = new Object[SIZE / 8];
        String text = "\u00e4".repeat(SIZE / 8);
        time("arraycopy", () -> System.arraycopy(bytes, 0, other, 0, SIZE));
        time("arraycopy of references", () -> System.arraycopy(references, 0, references, 1, references.length - 1));
        time("clone", () -> sink = bytes.clone());
        time("copyOf", () -> sink = Arrays.copyOf(bytes, SIZE));
        time("new array", () -> sink = new byte[SIZE]);
        time("new nested array", () -> sink = new byte[SIZE / 64][64]);
        time("toUpperCase", () -> sink = text.toUpperCase());
    }

    /** No machine gets through 256 KB in half a microsecond. */
    static void time(String name, Runnable work) {
        work.run();
        long start = System.nanoTime();
        for (int i = 0; i < 20; i++) work.run();
        System.out.println(name + " takes time: " + (System.nanoTime() - start > 20 * 500));
    }
}
