import java.util.Arrays;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splitting, matching and replacing. */
public class RegularExpressions {
    public static void main(String[] args) throws Exception {
        String[][] splits = {{"a,b,,c,,", ","}, {" a  b ", "\\s+"}, {"abc", ""}, {"a.b", "\\."}, {"a1b22c", "[0-9]+"},
                {"", ","}, {"oneTwoThree", "(?=[A-Z])"}, {"a. b! c", "(?<=[.!]) "}, {"a|b", Pattern.quote("|")}};
        for (String[] split : splits)
            show(Arrays.asList(split[0].split(split[1])), Arrays.asList(split[0].split(split[1], -1)),
                    Arrays.asList(split[0].split(split[1], 2)));
        for (String regex : new String[] {"(ab)+", "a.*b", "(a|b){4}", "(?:a|b){1,3}", "(ab)\\1", "(?i)ABAB", "[^c]*",
                     "(a*)*b.+", "\\w++b", "^\\p{Lower}+$", "[a-z&&[^b]]+"})
            show(regex, "abab".matches(regex));
        show("John Smith".replaceAll("(\\w+) (\\w+)", "$2, $1"), "<a><b>".replaceFirst("<.+?>", "\\$"),
                "abc".replaceAll("x*", "-"), "a cat, concat".replaceAll("\\bcat\\b", "dog"));
        Matcher matcher = Pattern.compile("(?<key>\\w+)=(\\d+)?").matcher("a=1, b=, c=33");
        while (matcher.find()) show(matcher.group("key"), matcher.group(2), matcher.start(), matcher.end());
        fails(() -> matcher.group());
        fails(() -> Pattern.compile("*"));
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
