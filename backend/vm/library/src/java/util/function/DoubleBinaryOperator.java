package java.util.function;

/** Combines two double values into a third. */
public interface DoubleBinaryOperator {
    double applyAsDouble(double left, double right);
}
