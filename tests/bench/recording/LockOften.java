/** Locks as often as its argument says. */
public class LockOften {
    static final Object lock = new Object();
    static int count;

    public static void main(String[] args) {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            synchronized (lock) {
                count++;
            }
        }
    }
}
