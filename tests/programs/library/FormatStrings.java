import java.util.Locale;
import java.util.StringJoiner;

/** The conversions, flags and rounding of printf. */
public class FormatStrings {
    public static void main(String[] args) throws Exception {
        show(String.format("%5d|%-5d|%05d|%+d|% d|%,d|%(d|%,012d", 42, 42, -42, 42, 42, -1234567L, -5, 1234567));
        show(String.format("%x|%X|%#x|%08x|%o|%x|%x", 255, 255, 255, 255, 8, -1, (byte) -1));
        show(String.format("%s|%10s|%-10s|%.2s|%S|%s|%c|%c|%b|%b|%5%|%n", "a", "right", "left", "cut", "up", null, 'x',
                65, null, "x"));
        show(String.format("%2$s %1$s %<s %s", "a", "b"), String.format(Locale.US, "%.1f", 2.25f));
        for (double value :
                new double[] {0, 0.5, 1.005, -2.675, 0.00004, 999.9996, 1234567.891, 1e20, Double.NaN, -1 / 0.0})
            show(String.format("%f|%.0f|%.2f|%,12.3f|%+010.1f|%e|%.2E|%g|%.3g", value, value, value, value, value,
                    value, value, value, value));
        System.out.printf("%-6s%6.2f%n", "total", 12.345);
        fails(() -> String.format("%d", "text"));
        fails(() -> String.format("%f", 1));
        fails(() -> String.format("%s %s", 1));
        fails(() -> String.format("%q", 1));
        fails(() -> String.format("100%"));
        fails(() -> String.format("%.2d", 1));
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
