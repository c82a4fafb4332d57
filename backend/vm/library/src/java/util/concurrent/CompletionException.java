package java.util.concurrent;

/** Carries the failure of a stage to the stages that depend on it. */
public class CompletionException extends RuntimeException {
    public CompletionException() {}

    public CompletionException(String message) {
        super(message);
    }

    public CompletionException(String message, Throwable cause) {
        super(message, cause);
    }

    public CompletionException(Throwable cause) {
        super(cause);
    }
}
