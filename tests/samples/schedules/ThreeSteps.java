import java.util.concurrent.atomic.AtomicInteger;

/** Fails only if the two threads alternate, which takes four preemptions. */
public class ThreeSteps {
    public static void main(String[] args) throws Exception {
        AtomicInteger stage = new AtomicInteger();
        Thread other = new Thread(() -> {
            stage.compareAndSet(0, 1);
            stage.compareAndSet(2, 3);
            stage.compareAndSet(4, 5);
        });
        other.start();
        stage.compareAndSet(1, 2);
        if (stage.compareAndSet(3, 4)) {
            other.join();
            if (stage.get() == 5) throw new IllegalStateException("they alternated");
        }
    }
}
