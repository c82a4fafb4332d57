import java.util.StringJoiner;

/** StringBuilder and StringBuffer. */
public class TextBuilders {
    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder();
        text.append(1)
                .append(2L)
                .append('c')
                .append(1.5f)
                .append(2.5)
                .append(true)
                .append((Object) null)
                .append(new char[] {'x'})
                .append("abcdef", 1, 3);
        show(text, text.length(), text.capacity());
        show(text.insert(0, "start ").insert(5, 7).toString(), text.delete(2, 4).toString(),
                text.deleteCharAt(0).toString(), text.replace(3, 100, "end").toString());
        text.setCharAt(0, 'T');
        show(text.reverse().toString(), text.indexOf("T"), text.substring(1, 3));
        text.setLength(2);
        show(text, text.isEmpty());
        show(new StringBuilder("a\ud83d\ude00").reverse().toString().codePointAt(0));
        StringBuffer buffer = new StringBuffer("buffer");
        show(buffer.append(42).insert(0, '>').reverse(), buffer.length(), buffer.charAt(1));
        fails(() -> text.charAt(9));
        fails(() -> text.insert(9, "x"));
        fails(() -> text.delete(3, 1));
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
