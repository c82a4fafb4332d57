package java.util.regex;

import java.util.Objects;

/** The search for a pattern in one text. */
public final class Matcher {
    private final Pattern pattern;
    final String text;
    /** The start and the end of each group; -1 where it has not matched. */
    final int[] bounds;
    final int[] loopRounds;
    final int[] loopStarts;
    /** Where the match has to end; -1 for anywhere. */
    int requiredEnd;
    int reached;
    private boolean matched;
    private int searchFrom;
    private int appended;

    Matcher(Pattern pattern, String text) {
        this.pattern = pattern;
        this.text = text;
        bounds = new int[2 * pattern.groupCount + 2];
        loopRounds = new int[pattern.loopCount];
        loopStarts = new int[pattern.loopCount];
    }

    private boolean matchAt(int start, int end) {
        for (int i = 2; i < bounds.length; i++) bounds[i] = -1;
        requiredEnd = end;
        matched = pattern.start.match(this, start);
        if (matched) {
            bounds[0] = start;
            bounds[1] = reached;
            searchFrom = reached == start ? reached + 1 : reached;
        }
        return matched;
    }

    public boolean matches() {
        return matchAt(0, text.length());
    }

    public boolean lookingAt() {
        return matchAt(0, -1);
    }

    public boolean find() {
        matched = false;
        for (int start = searchFrom; start <= text.length(); start++) {
            if (matchAt(start, -1)) return true;
        }
        return false;
    }

    public boolean find(int from) {
        if (from < 0 || from > text.length()) throw new IndexOutOfBoundsException("Illegal start index");
        reset();
        searchFrom = from;
        return find();
    }

    public Matcher reset() {
        matched = false;
        searchFrom = 0;
        appended = 0;
        return this;
    }

    public int groupCount() {
        return pattern.groupCount;
    }

    public int start() {
        return start(0);
    }

    public int start(int group) {
        checkGroup(group);
        return bounds[2 * group];
    }

    public int end() {
        return end(0);
    }

    public int end(int group) {
        checkGroup(group);
        return bounds[2 * group + 1];
    }

    public String group() {
        return group(0);
    }

    public String group(int group) {
        return end(group) < 0 ? null : text.substring(start(group), end(group));
    }

    public String group(String name) {
        Integer group = pattern.groupNames.get(name);
        if (group == null) throw new IllegalArgumentException("No group with name <" + name + ">");
        return group(group);
    }

    private void checkGroup(int group) {
        if (!matched) throw new IllegalStateException("No match found");
        if (group < 0 || group > groupCount()) throw new IndexOutOfBoundsException("No group " + group);
    }

    public String replaceAll(String replacement) {
        reset();
        StringBuilder result = new StringBuilder();
        while (find()) appendReplacement(result, replacement);
        return appendTail(result).toString();
    }

    public String replaceFirst(String replacement) {
        reset();
        StringBuilder result = new StringBuilder();
        if (find()) appendReplacement(result, replacement);
        return appendTail(result).toString();
    }

    public Matcher appendReplacement(StringBuilder result, String replacement) {
        result.append(text, appended, start()).append(expand(replacement));
        appended = end();
        return this;
    }

    public StringBuilder appendTail(StringBuilder result) {
        return result.append(text.substring(appended));
    }

    public Matcher appendReplacement(StringBuffer result, String replacement) {
        result.append(text, appended, start()).append(expand(replacement));
        appended = end();
        return this;
    }

    public StringBuffer appendTail(StringBuffer result) {
        return result.append(text.substring(appended));
    }

    public static String quoteReplacement(String text) {
        return text.replace("\\", "\\\\").replace("$", "\\$");
    }

    private String expand(String template) {
        StringBuilder result = new StringBuilder();
        int at = 0;
        while (at < template.length()) {
            char c = template.charAt(at++);
            if (c == '\\') {
                if (at == template.length()) throw new IllegalArgumentException("character to be escaped is missing");
                result.append(template.charAt(at++));
            } else if (c != '$') {
                result.append(c);
            } else if (template.startsWith("{", at) && template.indexOf('}', at) > 0) {
                int close = template.indexOf('}', at);
                result.append(Objects.toString(group(template.substring(at + 1, close)), ""));
                at = close + 1;
            } else {
                int group = digitAt(template, at++);
                if (group < 0) throw new IllegalArgumentException("Illegal group reference");
                while (digitAt(template, at) >= 0 && group * 10 + digitAt(template, at) <= groupCount())
                    group = group * 10 + digitAt(template, at++);
                result.append(Objects.toString(group(group), ""));
            }
        }
        return result.toString();
    }

    private static int digitAt(String text, int at) {
        return at < text.length() ? Character.digit(text.charAt(at), 10) : -1;
    }
}
