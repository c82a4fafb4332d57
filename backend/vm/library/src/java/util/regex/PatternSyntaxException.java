package java.util.regex;

/** A regular expression that is malformed, or uses syntax that this library lacks. */
public class PatternSyntaxException extends IllegalArgumentException {
    private final String description;
    private final String pattern;
    private final int index;

    public PatternSyntaxException(String description, String pattern, int index) {
        this.description = description;
        this.pattern = pattern;
        this.index = index;
    }

    public String getDescription() {
        return description;
    }

    public String getPattern() {
        return pattern;
    }

    public int getIndex() {
        return index;
    }

    public String getMessage() {
        String message = description + (index >= 0 ? " near index " + index : "") + "\n" + pattern;
        return index >= 0 && index < pattern.length() ? message + "\n"
                        + " ".repeat(index) + "^"
                                                      : message;
    }
}
