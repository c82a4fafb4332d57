package java.lang;

import java.io.Serializable;

/** Growable text for one thread. */
public final class StringBuilder extends AbstractStringBuilder implements Serializable, Comparable<StringBuilder> {
    public StringBuilder() {
        super(16);
    }

    public StringBuilder(int capacity) {
        super(capacity);
    }

    public StringBuilder(String text) {
        super(text.length() + 16);
        add(text);
    }

    public StringBuilder(CharSequence text) {
        this(text.toString());
    }

    public StringBuilder append(String text) {
        add(text);
        return this;
    }

    public StringBuilder append(char c) {
        add(c);
        return this;
    }

    public StringBuilder append(boolean value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(int value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(long value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(float value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(double value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(char[] value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(Object value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(CharSequence value) {
        add(String.valueOf(value));
        return this;
    }

    public StringBuilder append(char[] chars, int offset, int count) {
        add(new String(chars, offset, count));
        return this;
    }

    public StringBuilder append(CharSequence text, int start, int end) {
        add(String.valueOf(text).substring(start, end));
        return this;
    }

    // String concatenation calls this in the class that declares it, which therefore has to be public.
    public String toString() {
        return super.toString();
    }

    public int compareTo(StringBuilder other) {
        return toString().compareTo(other.toString());
    }
}
