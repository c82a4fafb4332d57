import java.util.Arrays;
import java.util.StringJoiner;

/** The methods of String and Character. */
public class StringMethods {
    public static void main(String[] args) throws Exception {
        String text = "  Hello, Hotglass World  ";
        show(text.trim(), text.strip().length(), text.stripLeading(), text.stripTrailing(), " \t".isBlank(),
                "".isEmpty());
        show(text.indexOf('o'), text.indexOf("o", 8), text.lastIndexOf('l'), text.lastIndexOf("l", 6), text.indexOf(""),
                text.indexOf("x"));
        show(text.toUpperCase(), text.toLowerCase(), text.substring(9), text.contains("glass"),
                text.startsWith("He", 2), text.endsWith(" "));
        show("ab".repeat(3), "aaa".replace("aa", "b"), "abc".replace("", "-"), "banana".replace('a', 'o'),
                "a".concat("b"));
        show("apple".compareTo("apricot"), "a".compareTo("abc"), "A".compareToIgnoreCase("b"),
                "Ab".equalsIgnoreCase("aB"), "hotglass".hashCode());
        show(String.join("/", "a", "b"), String.join("+", Arrays.asList("x", "y")),
                String.valueOf(new char[] {'h', 'i'}), new String("hi").intern() == "hi");
        show("a\ud83d\ude00".codePointAt(1), "a\ud83d\ude00".codePointCount(0, 3), Character.isLetter('\u00e9'),
                (int) Character.toUpperCase('\u00e9'));
        for (char c : "aZ5 _[".toCharArray()) {
            show(Character.isLetter(c), Character.isDigit(c), Character.isWhitespace(c), Character.toUpperCase(c),
                    Character.toLowerCase(c), Character.getNumericValue(c), Character.digit(c, 16));
        }
        fails(() -> "abc".charAt(3));
        fails(() -> "abc".substring(2, 1));
        fails(() -> "abc".repeat(-1));
        show(new StringJoiner(", ", "<", ">").add("a").add(null), new StringJoiner(",").setEmptyValue("none"));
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
