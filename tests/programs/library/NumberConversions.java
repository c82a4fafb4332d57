import java.util.StringJoiner;

/** The boxes and Math. */
public class NumberConversions {
    public static void main(String[] args) throws Exception {
        show(Integer.MIN_VALUE, Long.MIN_VALUE, Integer.toHexString(-1), Long.toOctalString(-1),
                Integer.toBinaryString(10), Integer.toString(-255, 16), Long.toUnsignedString(-1));
        show(Integer.parseInt("-2147483648"), Long.parseLong("+9223372036854775807"), Integer.parseInt("ff", 16),
                Byte.parseByte("-128"), Double.parseDouble(" -1.5e3d "), Float.parseFloat(".1"),
                Boolean.parseBoolean("TRUE"));
        show(Integer.valueOf(127) == Integer.valueOf(127), Integer.valueOf(128) == Integer.valueOf(128),
                Long.valueOf(-128) == Long.valueOf(-128), Integer.valueOf(1).equals(1L));
        show(Integer.bitCount(-2), Long.numberOfLeadingZeros(5), Integer.numberOfTrailingZeros(0),
                Integer.highestOneBit(100), Integer.reverse(1), Long.reverseBytes(1), Integer.rotateLeft(-2, 3));
        for (double value : new double[] {0, -0.0, 1, 0.1, 100, 1e7, 9999999.5, 1e-3, 1.25e-4, 1.0 / 3,
                     Double.MAX_VALUE, Double.MIN_VALUE, Double.NaN, -1 / 0.0})
            show(value, (float) value, Double.hashCode(value), Math.round(value));
        show(Double.compare(0.0, -0.0), Double.valueOf(Double.NaN).equals(Double.NaN), Math.min(0.0, -0.0),
                Math.max(1f, Float.NaN), Math.abs(-0.0), Math.signum(-3.0));
        show(Math.round(-2.5), Math.round(2.5f), Math.round(0.49999999999999994), Math.rint(2.5), Math.ceil(-0.5),
                Math.floorDiv(-7, 2), Math.floorMod(-7, 3), Math.pow(2, 10), Math.sqrt(2), Math.hypot(3, 4),
                Math.toDegrees(Math.PI));
        for (String text : new String[] {"", "-", "2147483648", "1x", null}) fails(() -> Integer.parseInt(text));
        fails(() -> Byte.parseByte("200"));
        fails(() -> Double.parseDouble("1.2.3"));
        fails(() -> Math.addExact(Integer.MAX_VALUE, 1));
        fails(() -> Math.multiplyExact(Long.MIN_VALUE, -1L));
        fails(() -> Math.toIntExact(1L << 31));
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
