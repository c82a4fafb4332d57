import java.util.StringJoiner;

/** String concatenation, switch expressions and text blocks. */
public class ConcatAndSwitch {
    enum Size { SMALL, MEDIUM, LARGE }

    public static void main(String[] args) throws Exception {
        byte b = -1;
        short s = 300;
        char c = 'c';
        int i = 42;
        long j = 1L << 40;
        float f = 0.1f;
        double d = 1e-5;
        boolean z = true;
        Object none = null;
        Object silent = new Object() {
            public String toString() {
                return null;
            }
        };
        show("" + b + s + c + i + j + f + d + z + none + silent, i + c + "|" + i + c, ("\1" + i + "\2").length());
        for (Size size : Size.values()) {
            show(switch (size) {
                case SMALL, MEDIUM -> "fits";
                case LARGE -> {
                    String word = "too ";
                    yield word + size;
                }
            });
        }
        for (String key : new String[] {"Aa", "BB", "other"}) {
            show(switch (key) {
                case "Aa" -> 1;
                case "BB" -> 2;
                default -> 0;
            });
        }
        show("""
                first "line"
                  second %d \
                joined""".formatted(i));
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
