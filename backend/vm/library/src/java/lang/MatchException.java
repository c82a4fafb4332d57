package java.lang;

/** A pattern match that failed in a way the compiler could not foresee. */
public final class MatchException extends RuntimeException {
    public MatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
