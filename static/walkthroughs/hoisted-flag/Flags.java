public class Flags {
    static boolean plain;
    static volatile boolean fenced;

    static void awaitPlain() {
        while (!plain) {}
    }

    static void awaitVolatile() {
        while (!fenced) {}
    }

    public static void main(String[] args)
            throws Exception {
        Thread alice = start("alice", Flags::awaitPlain);
        Thread bob = start("bob", Flags::awaitVolatile);
        plain = true;
        fenced = true;
        System.out.println("both flags are set");
        bob.join();
        alice.join(10);
        System.out.println("alice spins on: " + alice.isAlive());
    }

    static Thread start(String name, Runnable task)
            throws Exception {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        Thread.sleep(10);
        return thread;
    }
}
