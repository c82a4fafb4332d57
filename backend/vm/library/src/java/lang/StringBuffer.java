package java.lang;

import java.io.Serializable;

/** Growable text whose methods lock it. */
public final class StringBuffer extends AbstractStringBuilder implements Serializable, Comparable<StringBuffer> {
    public StringBuffer() {
        super(16);
    }

    public StringBuffer(int capacity) {
        super(capacity);
    }

    public StringBuffer(String text) {
        super(text.length() + 16);
        add(text);
    }

    public StringBuffer(CharSequence text) {
        this(text.toString());
    }

    public synchronized StringBuffer append(String text) {
        add(text);
        return this;
    }

    public synchronized StringBuffer append(char c) {
        add(c);
        return this;
    }

    public synchronized StringBuffer append(boolean value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(int value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(long value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(float value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(double value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(char[] value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(Object value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(CharSequence value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(StringBuffer value) {
        add(String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer append(char[] chars, int offset, int count) {
        add(new String(chars, offset, count));
        return this;
    }

    public synchronized StringBuffer append(CharSequence text, int start, int end) {
        add(String.valueOf(text).substring(start, end));
        return this;
    }

    public synchronized StringBuffer appendCodePoint(int codePoint) {
        add(Character.toString(codePoint));
        return this;
    }

    public synchronized StringBuffer repeat(CharSequence text, int count) {
        add(String.valueOf(text).repeat(count));
        return this;
    }

    public synchronized StringBuffer repeat(int codePoint, int count) {
        add(Character.toString(codePoint).repeat(count));
        return this;
    }

    public synchronized StringBuffer insert(int offset, String text) {
        addAt(offset, text);
        return this;
    }

    public synchronized StringBuffer insert(int offset, boolean value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, int value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, long value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, float value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, double value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, char[] value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, Object value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, CharSequence value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer insert(int offset, char value) {
        addAt(offset, String.valueOf(value));
        return this;
    }

    public synchronized StringBuffer delete(int start, int end) {
        splice(start, end, "");
        return this;
    }

    public synchronized StringBuffer deleteCharAt(int index) {
        removeAt(index);
        return this;
    }

    public synchronized StringBuffer replace(int start, int end, String text) {
        splice(start, end, text);
        return this;
    }

    public synchronized StringBuffer reverse() {
        reverseInPlace();
        return this;
    }

    public synchronized int compareTo(StringBuffer other) {
        return toString().compareTo(other.toString());
    }

    public synchronized int length() {
        return super.length();
    }

    public synchronized int capacity() {
        return super.capacity();
    }

    public synchronized void ensureCapacity(int wanted) {
        super.ensureCapacity(wanted);
    }

    public synchronized void trimToSize() {
        super.trimToSize();
    }

    public synchronized void setLength(int length) {
        super.setLength(length);
    }

    public synchronized char charAt(int index) {
        return super.charAt(index);
    }

    public synchronized void setCharAt(int index, char c) {
        super.setCharAt(index, c);
    }

    public synchronized String substring(int start) {
        return super.substring(start);
    }

    public synchronized String substring(int start, int end) {
        return super.substring(start, end);
    }

    public synchronized String toString() {
        return super.toString();
    }
}
