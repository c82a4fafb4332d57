package java.math;

import java.util.Arrays;

/** Schoolbook arithmetic on natural numbers: digits in base 10^9, lowest first, with no zero at the top. */
final class Magnitude {
    static final int BASE = 1_000_000_000;
    static final int DECIMALS = 9;

    private Magnitude() {}

    static int[] trim(int[] digits) {
        int length = digits.length;
        while (length > 0 && digits[length - 1] == 0) length--;
        return length == digits.length ? digits : Arrays.copyOf(digits, length);
    }

    static int compare(int[] a, int[] b) {
        if (a.length != b.length) return Integer.compare(a.length, b.length);
        for (int i = a.length - 1; i >= 0; i--) {
            if (a[i] != b[i]) return Integer.compare(a[i], b[i]);
        }
        return 0;
    }

    /** `larger + sign * smaller`. */
    static int[] add(int[] larger, int sign, int[] smaller) {
        int[] sum = Arrays.copyOf(larger, larger.length + 1);
        for (int i = 0, carry = 0; i < sum.length; i++) {
            int digit = sum[i] + carry + (i < smaller.length ? sign * smaller[i] : 0);
            carry = digit < 0 ? -1 : digit / BASE;
            sum[i] = digit - carry * BASE;
        }
        return trim(sum);
    }

    static int[] multiply(int[] a, int... b) {
        int[] product = new int[a.length + b.length];
        for (int j = 0; j < b.length; j++) {
            long carry = 0;
            for (int i = 0; i < a.length; i++) {
                carry += product[i + j] + (long) a[i] * b[j];
                product[i + j] = (int) (carry % BASE);
                carry /= BASE;
            }
            product[a.length + j] = (int) carry;
        }
        return trim(product);
    }

    /** The quotient and the remainder. */
    static int[][] divide(int[] dividend, int[] divisor) {
        int[] quotient = new int[dividend.length];
        int[] rest = {};
        for (int i = dividend.length - 1; i >= 0; i--) {
            int[] shifted = new int[rest.length + 1];
            System.arraycopy(rest, 0, shifted, 1, rest.length);
            shifted[0] = dividend[i];
            rest = trim(shifted);
            if (compare(rest, divisor) < 0) continue;
            // The estimate is off by one at most, so one less is never too large.
            int digit = Math.max((int) (leading(rest, divisor.length) / leading(divisor, divisor.length)) - 1, 0);
            rest = add(rest, -1, multiply(divisor, digit));
            for (; compare(rest, divisor) >= 0; digit++) rest = add(rest, -1, divisor);
            quotient[i] = digit;
        }
        return new int[][] {trim(quotient), rest};
    }

    /** The value without what lies below the top three digits of a number that has `length`. */
    private static double leading(int[] digits, int length) {
        double value = 0;
        for (int i = digits.length - 1; i >= Math.max(length - 3, 0); i--) value = value * BASE + digits[i];
        return value;
    }
}
