public class Main {
    static final Object lock = new Object();
    static int count;

    // Take out `synchronized`, then Explore.
    static void add() {
        synchronized (lock) {
            count++;
            Thread.yield();
        }
    }

    public static void main(String[] args)
            throws Exception {
        Thread ann = new Thread(Main::add, "ann");
        Thread bob = new Thread(Main::add, "bob");
        ann.start();
        bob.start();
        ann.join();
        bob.join();
        System.out.println("count = " + count);
    }
}
