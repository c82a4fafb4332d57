/** Gives cause for every kind of event, and ends as its argument says. */
public class Busy {
    static final Object lock = new Object();

    public static void main(String[] args) throws Exception {
        Thread rival = new Thread(() -> {
            synchronized (lock) {
                lock.notify();
            }
        }, "rival");
        synchronized (lock) {
            rival.start();
            Thread.sleep(1);
            lock.wait();
        }
        rival.join();
        System.gc();
        if (args[0].equals("hook")) Runtime.getRuntime().addShutdownHook(new Thread(() -> {}, "hook"));
        if (args[0].equals("exit")) System.exit(3);
    }
}
