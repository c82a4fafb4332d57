package java.lang;

/** The growable text inside StringBuilder. */
abstract class AbstractStringBuilder implements CharSequence {
    private char[] chars;
    private int count;

    AbstractStringBuilder(int capacity) {
        chars = new char[capacity];
    }

    public int length() {
        return count;
    }

    public int capacity() {
        return chars.length;
    }

    public void ensureCapacity(int wanted) {
        if (wanted > chars.length) resize(Math.max(wanted, chars.length * 2 + 2));
    }

    public void trimToSize() {
        resize(count);
    }

    private void resize(int capacity) {
        char[] resized = new char[capacity];
        System.arraycopy(chars, 0, resized, 0, count);
        chars = resized;
    }

    public void setLength(int length) {
        if (length < 0) throw new StringIndexOutOfBoundsException(length);
        ensureCapacity(length);
        for (int i = count; i < length; i++) chars[i] = 0;
        count = length;
    }

    public char charAt(int index) {
        checkIndex(index);
        return chars[index];
    }

    public void setCharAt(int index, char c) {
        checkIndex(index);
        chars[index] = c;
    }

    public int indexOf(String part) {
        return toString().indexOf(part);
    }

    public int indexOf(String part, int from) {
        return toString().indexOf(part, from);
    }

    public String substring(int start) {
        return substring(start, count);
    }

    public String substring(int start, int end) {
        checkRange(start, end);
        return new String(chars, start, end - start);
    }

    public CharSequence subSequence(int start, int end) {
        return substring(start, end);
    }

    public String toString() {
        return new String(chars, 0, count);
    }

    final void add(char c) {
        if (count == chars.length) ensureCapacity(count + 1);
        chars[count++] = c;
    }

    final void add(String text) {
        if (text == null) text = "null";
        int length = text.length();
        if (count + length > chars.length) ensureCapacity(count + length);
        text.getChars(0, length, chars, count);
        count += length;
    }

    private void checkIndex(int index) {
        if (index < 0 || index >= count)
            throw new StringIndexOutOfBoundsException("index " + index + ", length " + count);
    }

    private void checkRange(int start, int end) {
        if (start < 0 || start > end || end > count)
            throw new StringIndexOutOfBoundsException("start " + start + ", end " + end + ", length " + count);
    }
}
