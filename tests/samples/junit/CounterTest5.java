import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.*;

class CounterTest5 {
    private AtomicInteger count;

    @BeforeEach void reset() { count = new AtomicInteger(); }

    private void twice(Runnable step) throws InterruptedException {
        Thread other = new Thread(step);
        other.start();
        step.run();
        other.join();
        assertEquals(2, count.get());
    }

    @Test void atomic() throws Exception { twice(count::incrementAndGet); }

    @Test void racy() throws Exception { twice(() -> count.set(count.get() + 1)); }

    @Test void divides() { assertThrows(ArithmeticException.class, () -> count.set(1 / count.get())); }

    @Disabled @Test void skipped() { fail(); }
}
