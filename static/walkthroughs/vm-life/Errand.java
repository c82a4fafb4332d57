public class Errand {
    static void greet() {
        System.out.println("hello");
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread worker =
            new Thread(Errand::greet, "worker");
        worker.start();
        worker.join();
    }
}
