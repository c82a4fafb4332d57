package java.util;

/** Joins parts with a delimiter, between a prefix and a suffix. */
public final class StringJoiner {
    private final String delimiter;
    private final String prefix;
    private final String suffix;
    private StringBuilder parts;
    private String emptyValue;

    public StringJoiner(CharSequence delimiter) {
        this(delimiter, "", "");
    }

    public StringJoiner(CharSequence delimiter, CharSequence prefix, CharSequence suffix) {
        this.delimiter = delimiter.toString();
        this.prefix = prefix.toString();
        this.suffix = suffix.toString();
    }

    public StringJoiner setEmptyValue(CharSequence text) {
        emptyValue = text.toString();
        return this;
    }

    public StringJoiner add(CharSequence part) {
        if (parts == null) {
            parts = new StringBuilder();
        } else {
            parts.append(delimiter);
        }
        parts.append(part);
        return this;
    }

    public StringJoiner merge(StringJoiner other) {
        return other.parts == null ? this : add(other.parts.toString());
    }

    public int length() {
        return toString().length();
    }

    public String toString() {
        if (parts != null) return prefix + parts + suffix;
        return emptyValue != null ? emptyValue : prefix + suffix;
    }
}
