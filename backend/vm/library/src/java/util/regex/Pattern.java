package java.util.regex;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Map;

/** A compiled regular expression. */
public final class Pattern implements Serializable {
    public static final int CASE_INSENSITIVE = 2;
    public static final int MULTILINE = 8;
    public static final int DOTALL = 32;

    private final String regex;
    final Step start;
    final int groupCount;
    final int loopCount;
    final Map<String, Integer> groupNames;

    private Pattern(String regex, int flags) {
        this.regex = regex;
        Parser parser = new Parser(regex, flags);
        start = parser.parse();
        groupCount = parser.groupCount;
        loopCount = parser.loopCount;
        groupNames = parser.groupNames;
    }

    public static Pattern compile(String regex) {
        return new Pattern(regex, 0);
    }

    public static Pattern compile(String regex, int flags) {
        if ((flags & ~(CASE_INSENSITIVE | MULTILINE | DOTALL)) != 0)
            throw new IllegalArgumentException("Hotglass knows only the flags CASE_INSENSITIVE, MULTILINE and DOTALL");
        return new Pattern(regex, flags);
    }

    public static boolean matches(String regex, CharSequence text) {
        return compile(regex).matcher(text).matches();
    }

    public static String quote(String text) {
        return "\\Q" + text.replace("\\E", "\\E\\\\E\\Q") + "\\E";
    }

    public Matcher matcher(CharSequence text) {
        return new Matcher(this, text.toString());
    }

    public String[] split(CharSequence input) {
        return split(input, 0);
    }

    public String[] split(CharSequence input, int limit) {
        String text = input.toString();
        Matcher matcher = matcher(text);
        ArrayList<String> parts = new ArrayList<>();
        int start = 0;
        while ((limit <= 0 || parts.size() < limit - 1) && matcher.find()) {
            // An empty match at the very beginning yields no empty first part.
            if (matcher.end() == 0) continue;
            parts.add(text.substring(start, matcher.start()));
            start = matcher.end();
        }
        if (start == 0) return new String[] {text};
        parts.add(text.substring(start));
        while (limit == 0 && !parts.isEmpty() && parts.getLast().isEmpty()) parts.removeLast();
        return parts.toArray(new String[0]);
    }

    public String pattern() {
        return regex;
    }

    public String toString() {
        return regex;
    }
}
