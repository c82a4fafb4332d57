package java.util;

/** Splits text at any of some characters. */
public class StringTokenizer implements Enumeration<Object> {
    private final Queue<String> tokens = new ArrayDeque<>();

    public StringTokenizer(String text) {
        this(text, " \t\n\r\f");
    }

    public StringTokenizer(String text, String delimiters) {
        for (int start = 0, end = 0; end <= text.length(); end++) {
            if (end < text.length() && delimiters.indexOf(text.charAt(end)) < 0) continue;
            if (start < end) tokens.add(text.substring(start, end));
            start = end + 1;
        }
    }

    public int countTokens() {
        return tokens.size();
    }

    public boolean hasMoreTokens() {
        return !tokens.isEmpty();
    }

    public String nextToken() {
        return tokens.remove();
    }

    public boolean hasMoreElements() {
        return hasMoreTokens();
    }

    public Object nextElement() {
        return nextToken();
    }
}
