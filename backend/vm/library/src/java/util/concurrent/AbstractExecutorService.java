package java.util.concurrent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Submission of tasks in terms of execute. */
public abstract class AbstractExecutorService implements ExecutorService {
    public <T> Future<T> submit(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        execute(future);
        return future;
    }

    public <T> Future<T> submit(Runnable task, T result) {
        return submit(Executors.callable(task, result));
    }

    public Future<?> submit(Runnable task) {
        return submit(task, null);
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return runAll(tasks, false, 0);
    }

    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long time, TimeUnit unit)
            throws InterruptedException {
        return runAll(tasks, true, System.nanoTime() + unit.toNanos(time));
    }

    private <T> List<Future<T>> runAll(Collection<? extends Callable<T>> tasks, boolean timed, long deadline)
            throws InterruptedException {
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : tasks) futures.add(submit(task));
            for (Future<T> future : futures) {
                try {
                    if (timed) {
                        future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                    } else {
                        future.get();
                    }
                } catch (ExecutionException | CancellationException keptInTheFuture) {
                    continue;
                } catch (TimeoutException timeout) {
                    break;
                }
            }
            return futures;
        } finally {
            for (Future<T> future : futures) future.cancel(true);
        }
    }

    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        if (tasks.isEmpty()) throw new IllegalArgumentException();
        CompletionService<T> completions = new ExecutorCompletionService<>(this);
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : tasks) futures.add(completions.submit(task));
            for (int left = futures.size();; left--) {
                try {
                    return completions.take().get();
                } catch (ExecutionException failure) {
                    if (left == 1) throw failure;
                }
            }
        } finally {
            for (Future<T> future : futures) future.cancel(true);
        }
    }
}
