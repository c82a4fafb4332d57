/** Takes it that the other thread has run by the end of a sleep. */
public class TrustsSleep {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        new Thread(() -> done = true).start();
        Thread.sleep(50);
        if (!done) throw new IllegalStateException("not done yet");
    }
}
