import java.time.Duration;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;

/** Phaser, Timer, Duration and BitSet. */
public class PhasesAndTimers {
    public static void main(String[] args) throws Exception {
        Phaser phaser = new Phaser(3) {
            protected boolean onAdvance(int phase, int parties) {
                show("phase", phase, parties);
                return parties == 0;
            }
        };
        inParallel(3, () -> {
            phaser.arriveAndAwaitAdvance();
            phaser.arriveAndAwaitAdvance();
        });
        show(phaser.getPhase(), phaser.arriveAndDeregister(), phaser.getRegisteredParties(),
                phaser.getUnarrivedParties());
        phaser.arriveAndDeregister();
        phaser.arriveAndDeregister();
        show(phaser.isTerminated(), phaser.register() < 0);
        Timer timer = new Timer();
        CountDownLatch ticks = new CountDownLatch(1);
        timer.schedule(new TimerTask() {
            private int runs;

            public void run() {
                show(Thread.currentThread().getName(), ++runs);
                if (runs == 3 && cancel()) ticks.countDown();
            }
        }, 1, 2);
        ticks.await();
        timer.cancel();
        show(Duration.ofMillis(1500), Duration.ofMinutes(61).plus(Duration.ofNanos(20)), Duration.ZERO,
                Duration.ofMillis(-500), Duration.ofMillis(-1500).getSeconds(), Duration.ofSeconds(2).toMillis());
        BitSet sieve = new BitSet();
        sieve.set(2, 100);
        for (int prime = 2; prime >= 0; prime = sieve.nextSetBit(prime + 1)) {
            for (int n = prime * prime; n < 100; n += prime) sieve.clear(n);
        }
        show(sieve, sieve.cardinality(), sieve.length(), sieve.get(500), sieve.nextClearBit(2), sieve.hashCode());
    }

    interface Action {
        void run() throws Exception;
    }

    static void inParallel(int count, Action action) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                try {
                    action.run();
                } catch (Exception unexpected) {
                    show(unexpected);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
