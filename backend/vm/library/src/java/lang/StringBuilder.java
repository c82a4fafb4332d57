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

    public StringBuilder append(StringBuffer value) {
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

    public StringBuilder appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public StringBuilder repeat(CharSequence text, int count) {
        add(String.valueOf(text).repeat(count));
        return this;
    }

    public StringBuilder repeat(int codePoint, int count) {
        add(Character.toString(codePoint).repeat(count));
        return this;
    }

    public StringBuilder insert(int offset, String text) {
        addAt(offset, text);
        return this;
    }

    public StringBuilder insert(int offset, boolean value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, int value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, long value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, float value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, double value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, char[] value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, Object value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, CharSequence value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder insert(int offset, char value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public StringBuilder delete(int start, int end) {
        splice(start, end, "");
        return this;
    }

    public StringBuilder deleteCharAt(int index) {
        removeAt(index);
        return this;
    }

    public StringBuilder replace(int start, int end, String text) {
        splice(start, end, text);
        return this;
    }

    public StringBuilder reverse() {
        reverseInPlace();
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
