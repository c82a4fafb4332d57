package java.util.function;

/** Combines two long values into a third. */
public interface LongBinaryOperator {
    long applyAsLong(long left, long right);
}
