import java.util.StringJoiner;
import java.util.function.Supplier;

/** Private access between nestmates, and methods in interfaces. */
public class NestsAndInterfaces {
    private static int created;
    private int secret = 7;

    class Inner {
        private final int doubled;

        private Inner() {
            created++;
            doubled = twice();
        }

        private int sum() {
            return doubled + secret;
        }
    }

    interface Greeter {
        private String name() {
            return "greeter";
        }

        private static String mark() {
            return "!";
        }

        default String greet() {
            Supplier<String> later = this::name;
            return name() + later.get() + mark();
        }
    }

    interface Polite extends Greeter {
        default String greet() {
            return "dear " + Greeter.super.greet();
        }
    }

    static class Plain implements Greeter {
        public String name() {
            return "not an override";
        }
    }

    static class Both extends Plain implements Greeter, Polite {}

    private int twice() {
        return secret * 2;
    }

    public static void main(String[] args) throws Exception {
        Inner inner = new NestsAndInterfaces().new Inner();
        show(inner.doubled, inner.sum(), created, new Plain().greet(), new Both().greet());
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
