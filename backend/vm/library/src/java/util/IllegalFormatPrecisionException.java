package java.util;

/** A precision on a conversion that takes none. */
public class IllegalFormatPrecisionException extends IllegalFormatException {
    public IllegalFormatPrecisionException(int precision) {
        super(Integer.toString(precision));
    }
}
