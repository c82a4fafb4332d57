import java.util.StringJoiner;

/** Switches on types, constants and guards. */
public class PatternSwitches {
    enum Colour { RED, GREEN }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer n when n > 9 -> "large " + n;
            case Integer n -> "small " + n;
            case String text when text.isEmpty() -> "empty";
            case CharSequence text -> "text " + text;
            case int[] array -> "ints " + array.length;
            case Colour.RED -> "stop";
            default -> "other";
        };
    }

    static String word(String text) {
        return switch (text) {
            case "yes", "y" -> "agreed";
            case String other when other.length() > 3 -> "long";
            case String other -> "short";
        };
    }

    static String number(Integer value) {
        return switch (value) {
            case 1 -> "one";
            case Integer n when n < 0 -> "negative";
            default -> "many";
        };
    }

    static String colour(Colour value) {
        return switch (value) {
            case RED -> "red";
            case Colour other when other.ordinal() > 5 -> "late";
            case Colour other -> "not red";
        };
    }

    public static void main(String[] args) throws Exception {
        for (Object value :
                new Object[] {null, 10, 1, "", new StringBuilder("b"), new int[2], Colour.RED, Colour.GREEN, 1.0})
            show(describe(value));
        show(word("y"), word("never"), word("no"), number(1), number(-1), number(2), colour(Colour.RED),
                colour(Colour.GREEN));
        fails(() -> word(null));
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
