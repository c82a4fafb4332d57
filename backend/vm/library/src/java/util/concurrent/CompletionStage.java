package java.util.concurrent;

/** A step of an asynchronous computation. Its operations are offered on CompletableFuture only. */
public interface CompletionStage<T> {
    CompletableFuture<T> toCompletableFuture();
}
