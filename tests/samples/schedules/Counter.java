/** Two threads count without a lock. With an argument, nothing checks the sum. */
public class Counter {
    static int count;

    public static void main(String[] args) throws Exception {
        Runnable work = () -> {
            for (int i = 0; i < 100; i++) count++;
        };
        Thread alice = new Thread(work, "alice"), bob = new Thread(work, "bob");
        alice.start();
        bob.start();
        alice.join();
        bob.join();
        System.out.println(count);
        if (args.length == 0 && count != 200) throw new IllegalStateException("counted " + count);
    }
}
