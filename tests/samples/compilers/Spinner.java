/** Says whether a thread that spins on a plain flag, and one that spins on a volatile flag, ever see it set. */
public class Spinner {
    static boolean plain;
    static volatile boolean fenced;

    public static void main(String[] args) throws InterruptedException {
        Thread[] spinners = {new Thread(() -> { while (!plain); }), new Thread(() -> { while (!fenced); })};
        for (Thread spinner : spinners) {
            spinner.setDaemon(true);
            spinner.start();
        }
        Thread.sleep(200);
        plain = fenced = true;
        for (Thread spinner : spinners) {
            spinner.join(200);
            System.out.println(spinner.isAlive() ? "spinning" : "stopped");
        }
    }
}
