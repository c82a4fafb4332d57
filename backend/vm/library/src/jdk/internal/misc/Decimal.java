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
        int mark = text.indexOf('e');
        String digits = mark == 1 ? text.substring(0, 1) : text.substring(0, 1).concat(text.substring(2, mark));
        return new Decimal(digits, Integer.parseInt(text.substring(mark + 1)));
    }

    /** Rounds half up to that many significant digits, which may be none. */
    public Decimal round(int precision) {
        if (precision >= digits.length()) return this;
        if (precision < 0) return new Decimal("0", 0);
        if (digits.charAt(precision) < '5')
            return precision == 0 ? new Decimal("0", 0) : new Decimal(digits.substring(0, precision), exponent);
        int last = precision - 1;
        while (last >= 0 && digits.charAt(last) == '9') last--;
        if (last < 0) return new Decimal("1", exponent + 1);
        return new Decimal(digits.substring(0, last) + (char) (digits.charAt(last) + 1), exponent);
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
