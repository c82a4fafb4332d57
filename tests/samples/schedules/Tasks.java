import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

/** Tasks that fail, in Java 8. Each exception's message says whether it is fetched. */
public class Tasks {
    static Integer fail(String message) {
        throw new IllegalStateException(message);
    }

    public static void main(String[] args) throws Exception {
        ExecutorService executor = Executors.newSingleThreadExecutor();
        ForkJoinPool pool = new ForkJoinPool(2);

        executor.submit(() -> fail("dropped by submit"));
        fetch(executor.submit(() -> fail("fetched by get")));
        executor.invokeAll(Collections.singleton(() -> fail("dropped by invokeAll")));
        executor.submit(() -> new Error("fetched or not, a result"));

        CompletableFuture<Integer> chain = CompletableFuture.supplyAsync(() -> fail("dropped by a chain"), executor);
        chain.thenApply(value -> value + 1).isDone();
        fetch(CompletableFuture.supplyAsync(() -> fail("fetched down a chain"), executor).thenApply(value -> value));
        CompletableFuture.supplyAsync(() -> fail("fetched by a handler"), executor).exceptionally(e -> 0).join();
        CompletableFuture<Integer> early = new CompletableFuture<>();
        early.completeExceptionally(new Error("fetched by a late handler"));
        early.whenComplete((value, e) -> {});
        new CompletableFuture<>().cancel(true);

        pool.submit(() -> fail("dropped by a pool")).quietlyJoin();
        ForkJoinTask<Integer> forked = pool.submit(() -> fail("fetched after a collection"));
        forked.quietlyJoin();
        System.gc();
        fetch(forked);
        fetch(pool.submit(() -> IntStream.range(0, 4).parallel().forEach(i -> fail("fetched from a stream " + i))));

        CountDownLatch begun = new CountDownLatch(1);
        executor.submit(() -> {
            begun.countDown();
            return new LinkedBlockingQueue<>().take();
        });
        executor.submit(() -> fail("fetched or not, cancelled")).cancel(false);
        begun.await();
        executor.shutdownNow();
    }

    static void fetch(Future<?> future) throws InterruptedException {
        try {
            future.get();
        } catch (ExecutionException expected) {
            System.out.println("failed");
        }
    }
}
