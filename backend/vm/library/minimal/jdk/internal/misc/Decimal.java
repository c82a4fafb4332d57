package jdk.internal.misc;

/** A non-negative floating-point value as decimal digits, for printing. */
public final class Decimal {
    private final String digits;
    /** The power of ten of the first digit. */
    public final int exponent;

    private Decimal(String digits, int exponent) {
        this.digits = digits;
        this.exponent = exponent;
    }

    public static Decimal of(double magnitude) {
        if (magnitude == 0) return new Decimal("0", 0);
        // Java picks the closest two digits where one would do; that shows in the smallest value.
        return magnitude == Double.MIN_VALUE ? new Decimal("49", -324) : parse(VM.shortestDigits(magnitude));
    }

    public static Decimal of(float magnitude) {
        if (magnitude == 0) return new Decimal("0", 0);
        return magnitude == Float.MIN_VALUE ? new Decimal("14", -45) : parse(VM.shortestDigits(magnitude));
    }

    private static Decimal parse(String text) {
        int mark = text.indexOf("e");
        String digits = mark == 1 ? text.substring(0, 1) : text.substring(0, 1).concat(text.substring(2, mark));
        boolean isNegative = text.charAt(mark + 1) == '-';
        int exponent = 0;
        for (int i = mark + (isNegative ? 2 : 1); i < text.length(); i++) exponent = 10 * exponent + text.charAt(i) - '0';
        return new Decimal(digits, isNegative ? -exponent : exponent);
    }

    /** The digits without an exponent, cut or padded to that many after the point. */
    public String plain(int fractionDigits) {
        StringBuilder text = new StringBuilder();
        for (int power = exponent > 0 ? exponent : 0; power >= -fractionDigits; power--) {
            if (power == -1) text.append('.');
            int index = exponent - power;
            text.append(index >= 0 && index < digits.length() ? digits.charAt(index) : '0');
        }
        return text.toString();
    }

    /** The part of the scientific form that comes before the exponent. */
    public String mantissa(int fractionDigits) {
        return new Decimal(digits, 0).plain(fractionDigits);
    }

    /** The form of Double.toString and Float.toString. */
    public String toString() {
        if (exponent >= -3 && exponent < 7) return plain(Math.max(1, digits.length() - 1 - exponent));
        return mantissa(Math.max(1, digits.length() - 1)) + 'E' + exponent;
    }
}
