import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Pools, futures and completion stages. */
public class ExecutorPools {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        show(pool.submit(() -> Thread.currentThread().getName()).get());
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 1; i <= 4; i++) {
            int n = i;
            tasks.add(() -> n * n);
        }
        for (Future<Integer> future : pool.invokeAll(tasks)) show(future.get());
        fails(() -> pool.submit(() -> { throw new IllegalStateException("inside"); }).get());
        Future<?> stuck = pool.submit(() -> {
            new CountDownLatch(1).await();
            return null;
        });
        fails(() -> stuck.get(2, TimeUnit.MILLISECONDS));
        show(stuck.cancel(true), stuck.isCancelled());
        fails(() -> stuck.get());
        show(CompletableFuture.supplyAsync(() -> 20, pool)
                        .thenApply(n -> n + 1)
                        .thenCombine(CompletableFuture.supplyAsync(() -> 2), (a, b) -> a * b)
                        .thenCompose(n -> CompletableFuture.completedFuture("is " + n))
                        .get());
        CompletableFuture<String> failing =
                CompletableFuture.supplyAsync(() -> { throw new IllegalStateException("stage"); });
        show(failing.exceptionally(failure -> failure.toString()).join());
        fails(() -> CompletableFuture.allOf(failing).get());
        pool.shutdown();
        show(pool.awaitTermination(1, TimeUnit.MINUTES));
        try {
            pool.execute(() -> show("late"));
        } catch (RejectedExecutionException rejected) {
            show("rejected");
        }
        ExecutorService cached = Executors.newCachedThreadPool();
        CyclicBarrier together = new CyclicBarrier(4);
        for (int i = 0; i < 3; i++) cached.submit(() -> together.await());
        together.await();
        show(cached.shutdownNow(), cached.awaitTermination(1, TimeUnit.MINUTES));
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch ticks = new CountDownLatch(3);
        timer.scheduleAtFixedRate(() -> ticks.countDown(), 0, 2, TimeUnit.MILLISECONDS);
        ticks.await();
        Future<String> later = timer.schedule(() -> "later", 5, TimeUnit.MILLISECONDS);
        timer.shutdown();
        show(later.get(), timer.awaitTermination(1, TimeUnit.MINUTES));
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
