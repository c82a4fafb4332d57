package java.math;

import java.util.stream.IntStream;

/** An integer of any size, with its arithmetic but no operations on bits. */
public class BigInteger extends Number implements Comparable<BigInteger> {
    public static final BigInteger ZERO = new BigInteger(0);
    public static final BigInteger ONE = new BigInteger(1, 1);
    public static final BigInteger TWO = new BigInteger(1, 2);
    public static final BigInteger TEN = new BigInteger(1, 10);

    private final int sign;
    private final int[] digits;

    private BigInteger(int sign, int... digits) {
        this.digits = Magnitude.trim(digits);
        this.sign = this.digits.length == 0 ? 0 : sign;
    }

    public BigInteger(String text) {
        this(text.startsWith("-") ? -1 : 1, parse(text));
    }

    private static int[] parse(String text) {
        String decimals = text.substring(text.startsWith("-") || text.startsWith("+") ? 1 : 0);
        if (decimals.isEmpty()) throw new NumberFormatException("Zero length BigInteger");
        if (!decimals.chars().allMatch(Character::isDigit))
            throw new NumberFormatException("For input string: \"" + text + "\"");
        return IntStream.iterate(decimals.length(), end -> end > 0, end -> end - Magnitude.DECIMALS)
                .map(end -> Integer.parseInt(decimals.substring(Math.max(end - Magnitude.DECIMALS, 0), end)))
                .toArray();
    }

    public static BigInteger valueOf(long value) {
        int[] digits = new int[3];
        long rest = value;
        for (int i = 0; i < digits.length; i++, rest /= Magnitude.BASE) {
            digits[i] = (int) Math.abs(rest % Magnitude.BASE);
        }
        return new BigInteger(Long.signum(value), digits);
    }

    public int signum() {
        return sign;
    }

    public BigInteger negate() {
        return new BigInteger(-sign, digits);
    }

    public BigInteger abs() {
        return new BigInteger(1, digits);
    }

    public BigInteger add(BigInteger other) {
        if (Magnitude.compare(digits, other.digits) < 0) return other.add(this);
        return new BigInteger(sign, Magnitude.add(digits, sign * other.sign, other.digits));
    }

    public BigInteger subtract(BigInteger other) {
        return add(other.negate());
    }

    public BigInteger multiply(BigInteger other) {
        return new BigInteger(sign * other.sign, Magnitude.multiply(digits, other.digits));
    }

    public BigInteger[] divideAndRemainder(BigInteger divisor) {
        if (divisor.sign == 0) throw new ArithmeticException("BigInteger divide by zero");
        int[][] parts = Magnitude.divide(digits, divisor.digits);
        return new BigInteger[] {new BigInteger(sign * divisor.sign, parts[0]), new BigInteger(sign, parts[1])};
    }

    public BigInteger divide(BigInteger divisor) {
        return divideAndRemainder(divisor)[0];
    }

    public BigInteger remainder(BigInteger divisor) {
        return divideAndRemainder(divisor)[1];
    }

    public BigInteger mod(BigInteger modulus) {
        if (modulus.sign <= 0) throw new ArithmeticException("BigInteger: modulus not positive");
        BigInteger rest = remainder(modulus);
        return rest.sign < 0 ? rest.add(modulus) : rest;
    }

    public BigInteger pow(int exponent) {
        if (exponent < 0) throw new ArithmeticException("Negative exponent");
        if (exponent == 0) return ONE;
        BigInteger root = pow(exponent / 2);
        return root.multiply(root).multiply(exponent % 2 == 0 ? ONE : this);
    }

    public BigInteger gcd(BigInteger other) {
        BigInteger last = this;
        for (BigInteger next = other; next.sign != 0;) {
            BigInteger rest = last.remainder(next);
            last = next;
            next = rest;
        }
        return last.abs();
    }

    public int compareTo(BigInteger other) {
        return sign != other.sign ? Integer.compare(sign, other.sign) : sign * Magnitude.compare(digits, other.digits);
    }

    public boolean equals(Object other) {
        return other instanceof BigInteger && compareTo((BigInteger) other) == 0;
    }

    /** The JDK's value, for numbers of up to 32 bits. */
    public int hashCode() {
        return intValue();
    }

    public int intValue() {
        return (int) longValue();
    }

    public long longValue() {
        long value = 0;
        for (int i = digits.length - 1; i >= 0; i--) value = value * Magnitude.BASE + digits[i];
        return sign * value;
    }

    public float floatValue() {
        return Float.parseFloat(toString());
    }

    public double doubleValue() {
        return Double.parseDouble(toString());
    }

    public String toString() {
        if (sign == 0) return "0";
        StringBuilder text = new StringBuilder().append(sign * digits[digits.length - 1]);
        for (int i = digits.length - 2; i >= 0; i--) {
            text.append(Integer.toString(Magnitude.BASE + digits[i]).substring(1));
        }
        return text.toString();
    }
}
