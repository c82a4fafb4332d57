/** Correct: one thread waits for another, as a ForkJoinTask does. */
public class Handoff {
    private boolean done;

    synchronized void await() throws InterruptedException {
        while (!done) wait();
    }

    synchronized void complete() {
        done = true;
        notifyAll();
    }

    public static void main(String[] args) throws Exception {
        Handoff task = new Handoff();
        Thread worker = new Thread(task::complete, "worker");
        worker.start();
        task.await();
        worker.join();
    }
}
