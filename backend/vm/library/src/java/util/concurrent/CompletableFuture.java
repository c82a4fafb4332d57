package java.util.concurrent;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A future that anybody may complete, and that starts the stages which depend on it. */
public class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    private static final AtomicInteger THREADS = new AtomicInteger();
    private static final Executor SAME_THREAD = new Executor() {
        public void execute(Runnable task) {
            task.run();
        }
    };
    /** Stands in for the common pool: a daemon thread for each task. */
    private static final Executor NEW_THREAD = new Executor() {
        public void execute(Runnable task) {
            Thread thread = new Thread(task, "ForkJoinPool.commonPool-worker-" + THREADS.incrementAndGet());
            thread.setDaemon(true);
            thread.start();
        }
    };

    private final AtomicReference<Outcome<T>> outcome = new AtomicReference<>();
    private final CountDownLatch finished = new CountDownLatch(1);
    private final ConcurrentLinkedQueue<Runnable> dependents = new ConcurrentLinkedQueue<>();

    /** A value, or a failure. */
    private static final class Outcome<T> {
        final T value;
        final Throwable failure;

        Outcome(T value, Throwable failure) {
            this.value = value;
            this.failure = failure;
        }

        T valueOrThrow() {
            if (failure != null) throw wrap(failure);
            return value;
        }
    }

    /** Completes a dependent future from the outcome of its source; whatever it throws fails the dependent. */
    private interface Stage<T, U> {
        void run(Outcome<T> source, CompletableFuture<U> target);
    }

    private static CompletionException wrap(Throwable failure) {
        return failure instanceof CompletionException ? (CompletionException) failure
                                                      : new CompletionException(failure);
    }

    public boolean complete(T value) {
        return finish(new Outcome<T>(value, null));
    }

    public boolean completeExceptionally(Throwable failure) {
        return finish(new Outcome<T>(null, Objects.requireNonNull(failure)));
    }

    public boolean cancel(boolean interrupt) {
        return completeExceptionally(new CancellationException()) || isCancelled();
    }

    private boolean finish(Outcome<T> ending) {
        if (!outcome.compareAndSet(null, ending)) return false;
        finished.countDown();
        runDependents();
        return true;
    }

    private void runDependents() {
        for (Runnable dependent; (dependent = dependents.poll()) != null;) dependent.run();
    }

    private <U> CompletableFuture<U> then(CompletableFuture<U> target, Executor executor, Stage<T, U> stage) {
        Runnable step = new Runnable() {
            public void run() {
                try {
                    stage.run(outcome.get(), target);
                } catch (Throwable failure) {
                    target.completeExceptionally(wrap(failure));
                }
            }
        };
        Runnable launch = new Runnable() {
            public void run() {
                try {
                    executor.execute(step);
                } catch (RuntimeException rejected) {
                    target.completeExceptionally(wrap(rejected));
                }
            }
        };
        if (isDone()) {
            launch.run();
        } else {
            dependents.add(launch);
            // The future may have been completed just before the dependent was added.
            if (isDone()) runDependents();
        }
        return target;
    }

    private <U> CompletableFuture<U> then(Executor executor, Stage<T, U> stage) {
        return then(new CompletableFuture<U>(), Objects.requireNonNull(executor), stage);
    }

    private void relayTo(CompletableFuture<? super T> target) {
        then((CompletableFuture<Object>) target, SAME_THREAD, new Stage<T, Object>() {
            public void run(Outcome<T> source, CompletableFuture<Object> relayed) {
                relayed.complete(source.valueOrThrow());
            }
        });
    }

    public boolean isDone() {
        return outcome.get() != null;
    }

    public boolean isCompletedExceptionally() {
        return isDone() && outcome.get().failure != null;
    }

    public boolean isCancelled() {
        return isDone() && outcome.get().failure instanceof CancellationException;
    }

    public CompletableFuture<T> toCompletableFuture() {
        return this;
    }

    public T get() throws InterruptedException, ExecutionException {
        if (!isDone()) finished.await();
        return report();
    }

    public T get(long time, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!isDone() && !finished.await(time, unit)) throw new TimeoutException();
        return report();
    }

    private T report() throws ExecutionException {
        try {
            return join();
        } catch (CompletionException failure) {
            throw new ExecutionException(failure.getCause() == null ? failure : failure.getCause());
        }
    }

    public T getNow(T fallback) {
        return isDone() ? join() : fallback;
    }

    public T join() {
        boolean interrupted = false;
        while (!isDone()) {
            try {
                finished.await();
            } catch (InterruptedException interrupt) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        if (isCancelled()) throw (CancellationException) outcome.get().failure;
        return outcome.get().valueOrThrow();
    }

    public static <U> CompletableFuture<U> completedFuture(U value) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.complete(value);
        return future;
    }

    public static <U> CompletableFuture<U> failedFuture(Throwable failure) {
        CompletableFuture<U> future = new CompletableFuture<>();
        future.completeExceptionally(failure);
        return future;
    }

    public static CompletableFuture<Void> runAsync(Runnable task) {
        return runAsync(task, NEW_THREAD);
    }

    public static CompletableFuture<Void> runAsync(Runnable task, Executor executor) {
        return completedFuture(null).thenRunAsync(task, executor);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> task) {
        return supplyAsync(task, NEW_THREAD);
    }

    public static <U> CompletableFuture<U> supplyAsync(Supplier<U> task, Executor executor) {
        return completedFuture(null).then(executor, new Stage<Object, U>() {
            public void run(Outcome<Object> source, CompletableFuture<U> target) {
                target.complete(task.get());
            }
        });
    }

    public static CompletableFuture<Object> anyOf(CompletableFuture<?>... futures) {
        CompletableFuture<Object> first = new CompletableFuture<>();
        for (CompletableFuture<?> future : futures) future.relayTo(first);
        return first;
    }

    public static CompletableFuture<Void> allOf(CompletableFuture<?>... futures) {
        CompletableFuture<Void> all = completedFuture(null);
        for (CompletableFuture<?> future : futures) {
            all = all.thenCombine(future, new BiFunction<Object, Object, Void>() {
                public Void apply(Object first, Object second) {
                    return null;
                }
            });
        }
        return all;
    }

    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> action) {
        return thenApplyAsync(action, SAME_THREAD);
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> action) {
        return thenApplyAsync(action, NEW_THREAD);
    }

    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> action, Executor executor) {
        return then(executor, new Stage<T, U>() {
            public void run(Outcome<T> source, CompletableFuture<U> target) {
                target.complete(action.apply(source.valueOrThrow()));
            }
        });
    }

    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return thenAcceptAsync(action, SAME_THREAD);
    }

    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action) {
        return thenAcceptAsync(action, NEW_THREAD);
    }

    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return then(executor, new Stage<T, Void>() {
            public void run(Outcome<T> source, CompletableFuture<Void> target) {
                action.accept(source.valueOrThrow());
                target.complete(null);
            }
        });
    }

    public CompletableFuture<Void> thenRun(Runnable action) {
        return thenRunAsync(action, SAME_THREAD);
    }

    public CompletableFuture<Void> thenRunAsync(Runnable action) {
        return thenRunAsync(action, NEW_THREAD);
    }

    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return then(executor, new Stage<T, Void>() {
            public void run(Outcome<T> source, CompletableFuture<Void> target) {
                source.valueOrThrow();
                action.run();
                target.complete(null);
            }
        });
    }

    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> action) {
        return thenComposeAsync(action, SAME_THREAD);
    }

    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> action) {
        return thenComposeAsync(action, NEW_THREAD);
    }

    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> action, Executor executor) {
        return then(executor, new Stage<T, U>() {
            public void run(Outcome<T> source, CompletableFuture<U> target) {
                action.apply(source.valueOrThrow()).toCompletableFuture().relayTo(target);
            }
        });
    }

    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> action) {
        return handleAsync(action, SAME_THREAD);
    }

    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> action) {
        return handleAsync(action, NEW_THREAD);
    }

    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> action, Executor executor) {
        return then(executor, new Stage<T, U>() {
            public void run(Outcome<T> source, CompletableFuture<U> target) {
                target.complete(action.apply(source.value, source.failure));
            }
        });
    }

    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> action) {
        return exceptionallyAsync(action, SAME_THREAD);
    }

    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> action) {
        return exceptionallyAsync(action, NEW_THREAD);
    }

    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> action, Executor executor) {
        return then(executor, new Stage<T, T>() {
            public void run(Outcome<T> source, CompletableFuture<T> target) {
                target.complete(source.failure == null ? source.value : action.apply(source.failure));
            }
        });
    }

    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, SAME_THREAD);
    }

    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, NEW_THREAD);
    }

    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return then(executor, new Stage<T, T>() {
            public void run(Outcome<T> source, CompletableFuture<T> target) {
                try {
                    action.accept(source.value, source.failure);
                } finally {
                    source.valueOrThrow();
                }
                target.complete(source.value);
            }
        });
    }

    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> action) {
        CompletableFuture<U> partner = (CompletableFuture<U>) other.toCompletableFuture();
        return then(SAME_THREAD, new Stage<T, V>() {
            public void run(Outcome<T> first, CompletableFuture<V> target) {
                partner.then(target, SAME_THREAD, new Stage<U, V>() {
                    public void run(Outcome<U> second, CompletableFuture<V> combined) {
                        combined.complete(action.apply(first.valueOrThrow(), second.valueOrThrow()));
                    }
                });
            }
        });
    }

    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return thenCombine(other, (first, second) -> {
            action.accept(first, second);
            return null;
        });
    }

    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> action) {
        return anyOf(this, other.toCompletableFuture()).thenApply(value -> action.apply((T) value));
    }

    public CompletableFuture<T> orTimeout(long time, TimeUnit unit) {
        return onTimeout(time, unit, () -> completeExceptionally(new TimeoutException()));
    }

    public CompletableFuture<T> completeOnTimeout(T value, long time, TimeUnit unit) {
        return onTimeout(time, unit, () -> complete(value));
    }

    private CompletableFuture<T> onTimeout(long time, TimeUnit unit, Runnable action) {
        CountDownLatch done = new CountDownLatch(1);
        whenComplete((value, failure) -> done.countDown());
        runAsync(() -> {
            try {
                if (!done.await(time, unit)) action.run();
            } catch (InterruptedException interrupt) {
                action.run();
            }
        });
        return this;
    }
}
