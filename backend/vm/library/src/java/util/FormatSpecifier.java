package java.util;

import java.math.BigInteger;
import jdk.internal.misc.Decimal;

/** One "%[argument$][flags][width][.precision]conversion" of a format string. */
final class FormatSpecifier {
    private static final int ABSENT = -1;

    final int argumentNumber;
    private final String format;
    private final int start;
    private final String flags;
    private final int width;
    private final int precision;
    private final char conversion;
    private final boolean upperCase;
    private int position;

    FormatSpecifier(String format, int start) {
        this.format = format;
        this.start = start;
        position = start + 1;
        int number = readNumber();
        argumentNumber = number > 0 && accept('$') ? number : ABSENT;
        if (argumentNumber == ABSENT) position = start + 1;
        int flagsStart = position;
        while (position < format.length() && "-#+ 0,(<".indexOf(format.charAt(position)) >= 0) position++;
        flags = format.substring(flagsStart, position);
        width = readNumber();
        precision = accept('.') ? readNumber() : ABSENT;
        if (position == format.length())
            throw new UnknownFormatConversionException(
                    position == start + 1 ? "%" : format.substring(start + 1, start + 2));
        char letter = format.charAt(position++);
        if ("sdfnxXSbBcCeEgGhHo%".indexOf(letter) < 0)
            throw new UnknownFormatConversionException(String.valueOf(letter));
        conversion = Character.toLowerCase(letter);
        upperCase = letter != conversion;
        if (width == ABSENT && (has('-') || has('0'))) throw new MissingFormatWidthException(toString());
        if (precision != ABSENT && "dxocn%".indexOf(conversion) >= 0)
            throw new IllegalFormatPrecisionException(precision);
    }

    private boolean accept(char c) {
        if (position == format.length() || format.charAt(position) != c) return false;
        position++;
        return true;
    }

    private int readNumber() {
        int first = position;
        while (position < format.length() && Character.isDigit(format.charAt(position))) position++;
        return position == first ? ABSENT : Integer.parseInt(format.substring(first, position));
    }

    int end() {
        return position;
    }

    boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    boolean takesArgument() {
        return conversion != 'n' && conversion != '%';
    }

    String render(Object argument) {
        String text = convert(argument);
        if (upperCase) text = text.toUpperCase();
        if (text.length() >= width) return text;
        String padding = " ".repeat(width - text.length());
        return has('-') ? text.concat(padding) : padding.concat(text);
    }

    private String convert(Object argument) {
        if (!takesArgument()) return conversion == 'n' ? "\n" : "%";
        if (conversion == 'b')
            return truncate(argument instanceof Boolean ? argument.toString() : String.valueOf(argument != null));
        if (argument == null || conversion == 's') return truncate("" + argument);
        switch (conversion) {
            case 'h':
                return truncate(Integer.toHexString(argument.hashCode()));
            case 'c':
                if (argument instanceof Character) return argument.toString();
                if (argument instanceof Long || bitsOf(argument) == 0) throw mismatch(argument);
                return Character.toString(((Number) argument).intValue());
            case 'd':
            case 'x':
            case 'o':
                return integral(argument);
            default:
                if (!(argument instanceof Double || argument instanceof Float)) throw mismatch(argument);
                return floating(((Number) argument).doubleValue());
        }
    }

    private IllegalFormatException mismatch(Object argument) {
        return new IllegalFormatConversionException(conversion, argument.getClass());
    }

    private String truncate(String text) {
        return precision != ABSENT && precision < text.length() ? text.substring(0, precision) : text;
    }

    /** The width of an integral box; 0 for anything else. */
    private static int bitsOf(Object argument) {
        if (argument instanceof Integer) return Integer.SIZE;
        if (argument instanceof Long) return Long.SIZE;
        if (argument instanceof Short) return Short.SIZE;
        return argument instanceof Byte ? Byte.SIZE : 0;
    }

    private String integral(Object argument) {
        int bits = bitsOf(argument);
        if (conversion == 'd' && (bits != 0 || argument instanceof BigInteger)) {
            String text = argument.toString();
            boolean negative = text.startsWith("-");
            return signed(negative, group(text.substring(negative ? 1 : 0)), true);
        }
        if (bits == 0) throw mismatch(argument);
        long unsigned = ((Number) argument).longValue() & (-1L >>> (Long.SIZE - bits));
        if (conversion == 'x') return padWithZeros(has('#') ? "0x" : "", Long.toHexString(unsigned));
        return padWithZeros(has('#') ? "0" : "", Long.toOctalString(unsigned));
    }

    private String floating(double value) {
        if (Double.isNaN(value)) return "NaN";
        boolean negative = Double.compare(value, 0.0) < 0;
        if (Double.isInfinite(value)) return signed(negative, "Infinity", false);
        return signed(negative, digits(Decimal.of(Math.abs(value)), precision == ABSENT ? 6 : precision), true);
    }

    private String digits(Decimal magnitude, int wanted) {
        if (conversion == 'f')
            return group(magnitude.round(magnitude.exponent + 1 + wanted).plain(wanted)) + forcedPoint(wanted);
        int significant = conversion == 'e' ? wanted + 1 : Math.max(1, wanted);
        Decimal rounded = magnitude.round(significant);
        int exponent = rounded.exponent;
        if (conversion == 'g' && exponent >= -4 && exponent < significant)
            return group(rounded.plain(significant - 1 - exponent));
        return rounded.mantissa(significant - 1) + forcedPoint(significant - 1) + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    private String forcedPoint(int fractionDigits) {
        return fractionDigits == 0 && has('#') ? "." : "";
    }

    private String group(String digits) {
        if (!has(',')) return digits;
        StringBuilder grouped = new StringBuilder(digits);
        int point = digits.indexOf('.');
        for (int at = (point < 0 ? digits.length() : point) - 3; at > 0; at -= 3) grouped.insert(at, ',');
        return grouped.toString();
    }

    private String signed(boolean negative, String magnitude, boolean mayPad) {
        String sign = negative ? (has('(') ? "(" : "-") : has('+') ? "+" : has(' ') ? " " : "";
        String rest = negative && has('(') ? magnitude + ")" : magnitude;
        return mayPad ? padWithZeros(sign, rest) : sign + rest;
    }

    private String padWithZeros(String prefix, String rest) {
        int missing = width - prefix.length() - rest.length();
        return has('0') && missing > 0 ? prefix + "0".repeat(missing) + rest : prefix.concat(rest);
    }

    public String toString() {
        return format.substring(start, position);
    }
}
