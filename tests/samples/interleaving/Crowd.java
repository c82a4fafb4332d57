/** A hundred threads count under a lock, and two of them also count without it. */
public class Crowd {
    static final Object lock = new Object();
    static int guarded, unguarded;

    static void count(int number) {
        synchronized (lock) {
            guarded++;
        }
        if (number == 41 || number == 42) {
            unguarded++;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread[] workers = new Thread[100];
        for (int i = 0; i < workers.length; i++) {
            int number = i;
            workers[i] = new Thread(() -> count(number), "worker-" + i);
            workers[i].start();
        }
        for (Thread worker : workers) worker.join();
        System.out.println(guarded + " " + unguarded);
    }
}
