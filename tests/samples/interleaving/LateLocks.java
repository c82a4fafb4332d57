/** Two threads take half a million tickets under one lock, and one of the last is refused. */
public class LateLocks {
    static int tickets;

    static synchronized int next() {
        return ++tickets;
    }

    public static void main(String[] args) throws Exception {
        Runnable buyer = () -> {
            for (int i = 0; i < 250_000; i++) {
                if (next() == 499_990) throw new IllegalStateException("the last ticket");
            }
        };
        Thread one = new Thread(buyer), other = new Thread(buyer);
        one.start();
        other.start();
        one.join();
        other.join();
    }
}
