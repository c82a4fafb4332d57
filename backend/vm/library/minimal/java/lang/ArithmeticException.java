package java.lang;

/** Integer division by zero, or overflow in exact arithmetic. */
public class ArithmeticException extends RuntimeException {
    public ArithmeticException() {}

    public ArithmeticException(String message) {
        super(message);
    }
}
