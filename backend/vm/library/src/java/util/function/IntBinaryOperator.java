package java.util.function;

/** Combines two int values into a third. */
public interface IntBinaryOperator {
    int applyAsInt(int left, int right);
}
