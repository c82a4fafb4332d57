import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** The cases that Math's specification fixes, and results that are too small to be normal. */
public class MathEdges {
    static final double SIGNALLING_NAN = Double.longBitsToDouble(0x7ff0000000000001L);
    static final double[] EDGES = {
        0, -0.0, 1, -1, 2, -2, 3, -3, 0.25, Double.NaN, -Double.NaN, SIGNALLING_NAN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE,
    };

    public static void main(String[] args) {
        DoubleUnaryOperator[] functions = {Math::sin, Math::cos, Math::tan, Math::exp, Math::log, Math::log10};
        for (DoubleUnaryOperator function : functions) {
            printRow(function);
        }
        for (DoubleBinaryOperator power : new DoubleBinaryOperator[] {Math::pow, StrictMath::pow}) {
            for (double base : EDGES) {
                printRow(exponent -> power.applyAsDouble(base, exponent));
            }
        }
        for (double x : new double[] {-708.6903934154324, -709.7786590222679, -745.13, -745.14}) {
            System.out.println((float) (Math.exp(x) * 1e300));
        }
        for (double x : EDGES) {
            System.out.println(StrictMath.atan2(1, -x) + " " + StrictMath.atan2(-x, -1e-30));
        }
    }

    /** A double's last bit is left open, so this prints floats. */
    static void printRow(DoubleUnaryOperator function) {
        StringBuilder row = new StringBuilder();
        for (double x : EDGES) {
            row.append(' ').append((float) function.applyAsDouble(x));
        }
        System.out.println(row.substring(1));
    }
}
