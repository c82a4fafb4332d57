/** A thread reads a variable and waits, while another counts in it for a long time. */
public class LateFailure {
    static int total;

    public static void main(String[] args) throws Exception {
        Thread counter = new Thread(() -> {
            for (int i = 0; i < 600_000; i++) {
                total++;
            }
        }, "counter");
        counter.start();
        int seen = total;
        counter.join();
        total = seen + 1;
        throw new IllegalStateException("total is " + total);
    }
}
