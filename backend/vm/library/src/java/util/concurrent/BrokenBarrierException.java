package java.util.concurrent;

/** A wait at a barrier that another party has abandoned. */
public class BrokenBarrierException extends Exception {
    public BrokenBarrierException() {}

    public BrokenBarrierException(String message) {
        super(message);
    }
}
