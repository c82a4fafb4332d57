import java.util.ArrayDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Correct programs, one for each argument, in which one thread waits and another notifies. */
public class Shapes {
    static class Mailbox {
        private final ArrayDeque<Integer> letters = new ArrayDeque<>();

        synchronized void put(int letter) {
            letters.addLast(letter);
            notify();
        }

        synchronized int take() throws InterruptedException {
            while (letters.isEmpty()) wait();
            return letters.pollFirst();
        }
    }

    static void exchange(int delayMillis) throws Exception {
        Mailbox mailbox = new Mailbox();
        Thread sender = new Thread(() -> {
            try {
                if (delayMillis > 0) Thread.sleep(delayMillis);
            } catch (InterruptedException e) {
                return;
            }
            mailbox.put(1);
        });
        sender.start();
        mailbox.take();
        sender.join();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "sleep" -> exchange(100);
            case "rounds" -> {
                for (int round = 0; round < 50; round++) exchange(0);
            }
            case "warm-up" -> {
                Mailbox spare = new Mailbox();
                for (int i = 0; i < 20_000; i++) {
                    spare.put(i);
                    spare.take();
                }
                exchange(0);
            }
            case "pool" -> {
                ExecutorService pool = Executors.newFixedThreadPool(4);
                Mailbox mailbox = new Mailbox();
                for (int i = 0; i < 6; i++) pool.execute(() -> System.out.println("busy"));
                pool.execute(() -> mailbox.put(1));
                mailbox.take();
                pool.shutdown();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
