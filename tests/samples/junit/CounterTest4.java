import static org.junit.Assert.assertEquals;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.*;

public class CounterTest4 {
    private AtomicInteger count;

    @Before public void reset() { count = new AtomicInteger(); }

    private void twice(Runnable step) throws InterruptedException {
        Thread other = new Thread(step);
        other.start();
        step.run();
        other.join();
        assertEquals(2, count.get());
    }

    @Test public void atomic() throws Exception { twice(count::incrementAndGet); }

    @Test public void racy() throws Exception { twice(() -> count.set(count.get() + 1)); }

    @Test(expected = ArithmeticException.class) public void divides() { count.set(1 / count.get()); }

    @Ignore @Test public void skipped() { Assert.fail(); }
}
