package java.util.function;

/** A source of double values. */
public interface DoubleSupplier {
    double getAsDouble();
}
