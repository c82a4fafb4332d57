public class Counter {
    static int count;

    static void add() {
        count++;
    }

    static synchronized void addLocked() {
        count++;
    }

    public static void main(String[] args)
            throws InterruptedException {
        Runnable task = args.length == 0
            ? Counter::add : Counter::addLocked;
        Thread alice = new Thread(task, "alice");
        Thread bob = new Thread(task, "bob");
        alice.start();
        bob.start();
        alice.join();
        bob.join();
        System.out.println("count = " + count);
    }
}
