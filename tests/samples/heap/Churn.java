/** Allocates the given number of megabytes, of which a part lives long enough to be promoted, locked and interned. */
public class Churn {
    public static void main(String[] args) throws InterruptedException {
        Object[] recent = new Object[4096];
        for (int i = 0; i < Integer.parseInt(args[0]) * 1024; i++) {
            Object object = recent[i % recent.length] = new byte[1008];
            if (i % 8 == 0) synchronized (object) { object.hashCode(); }
            if (i % 16 == 0) ("string " + i).intern();
        }
        System.out.println("done");
        Thread.yield();
        while (args.length > 1) System.nanoTime();
    }
}
