/** A hook runs before System.exit ends the other threads. */
public class HookAtExit {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> show("hook")));
        new Thread(() -> System.exit(0)).start();
        Thread.sleep(100_000);
        show("too late");
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
