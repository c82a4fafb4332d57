package java.util.concurrent;

/** Carries the failure of a task to whoever asks for its result. */
public class ExecutionException extends Exception {
    public ExecutionException() {}

    public ExecutionException(String message) {
        super(message);
    }

    public ExecutionException(String message, Throwable cause) {
        super(message, cause);
    }

    public ExecutionException(Throwable cause) {
        super(cause);
    }
}
