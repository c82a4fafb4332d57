// disruptor.jar
import com.lmax.disruptor.*;
import com.lmax.disruptor.dsl.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

public class RingBuffers {
    public static void main(String[] args) throws Exception {
        for (WaitStrategy waiting : new WaitStrategy[] {new BlockingWaitStrategy(), new YieldingWaitStrategy()}) {
            Disruptor<long[]> disruptor = new Disruptor<>(() -> new long[1], 64, Executors.defaultThreadFactory(), ProducerType.MULTI, waiting);
            long[] sum = {0};
            CountDownLatch left = new CountDownLatch(2000);
            disruptor.handleEventsWith((event, sequence, last) -> event[0] *= 2).then((event, sequence, last) -> {
                sum[0] += event[0];
                left.countDown();
            });
            RingBuffer<long[]> ring = disruptor.start();
            Runnable producer = () -> {
                for (long n = 1; n <= 1000; n++) ring.publishEvent((event, sequence, value) -> event[0] = value, n);
            };
            new Thread(producer).start();
            producer.run();
            left.await();
            disruptor.shutdown();
            System.out.println(sum[0]);
        }
    }
}
