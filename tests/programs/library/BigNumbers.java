import java.math.*;
import java.util.*;

/** BigInteger's arithmetic, on numbers of random length and at the edges of its digits. */
public class BigNumbers {
    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        List<BigInteger> numbers = new ArrayList<>(Arrays.asList(BigInteger.ONE, BigInteger.valueOf(Long.MIN_VALUE),
                BigInteger.TEN.pow(27), BigInteger.TEN.pow(18).subtract(BigInteger.ONE),
                new BigInteger("-1000000001")));
        for (int i = 0; i < 12; i++) numbers.add(BigInteger.valueOf(random.nextLong() >> 4 * i).pow(1 + i % 5));
        for (BigInteger a : numbers) {
            StringBuilder results = new StringBuilder();
            for (BigInteger b : numbers) {
                results.append(Arrays.asList(a.add(b), a.subtract(b), a.multiply(b), a.divide(b), a.remainder(b),
                        a.mod(b.abs()), a.gcd(b), a.compareTo(b)));
            }
            System.out.printf("%,d %d %d%n", a, a.longValue(), results.toString().hashCode());
        }
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
