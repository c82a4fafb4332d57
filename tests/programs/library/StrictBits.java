import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** StrictMath gives fdlibm's bits, whether the JDK has it in Java or leaves it to the VM. */
public class StrictBits {
    public static void main(String[] args) {
        DoubleUnaryOperator[] functions = {
            StrictMath::sin, StrictMath::tan, StrictMath::asin, StrictMath::acos, StrictMath::atan,
            StrictMath::sinh, StrictMath::cosh, StrictMath::tanh, StrictMath::exp, StrictMath::expm1,
            StrictMath::log1p, x -> StrictMath.atan2(x, 0.3), x -> StrictMath.IEEEremainder(x, 0.3),
        };
        for (DoubleUnaryOperator function : functions) {
            Random random = new Random(1);
            long hash = 0;
            for (double x : new double[] {0, -0.0, 1, 1000, 710.2, 1e-310, Double.NaN, Double.NEGATIVE_INFINITY}) {
                hash = 31 * hash + Double.doubleToLongBits(function.applyAsDouble(x));
            }
            for (int i = 0; i < 500; i++) {
                double x = Math.scalb(random.nextDouble() - 0.5, random.nextInt(16) - 6);
                hash = 31 * hash + Double.doubleToLongBits(function.applyAsDouble(x));
            }
            System.out.println(hash);
        }
        System.out.println(Math.exp(1) + " " + Math.log10(1000) + " " + Math.pow(10, -5) + " " + Math.sin(Math.PI));
    }
}
