package java.lang;

/** The growable text inside StringBuilder and StringBuffer. */
abstract class AbstractStringBuilder implements Appendable, CharSequence {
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

    public int lastIndexOf(String part) {
        return toString().lastIndexOf(part);
    }

    public int lastIndexOf(String part, int from) {
        return toString().lastIndexOf(part, from);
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

    final void addAt(int offset, String text) {
        if (offset < 0 || offset > count)
            throw new StringIndexOutOfBoundsException("offset " + offset + ", length " + count);
        splice(offset, offset, text == null ? "null" : text);
    }

    final void removeAt(int index) {
        checkIndex(index);
        splice(index, index + 1, "");
    }

    final void splice(int start, int end, String text) {
        end = Math.min(end, count);
        checkRange(start, end);
        int length = count - (end - start) + text.length();
        ensureCapacity(length);
        System.arraycopy(chars, end, chars, start + text.length(), count - end);
        text.getChars(0, text.length(), chars, start);
        count = length;
    }

    final void reverseInPlace() {
        for (int low = 0, high = count - 1; low < high; low++, high--) swap(low, high);
        // A surrogate pair is one character, so its halves go back into their order.
        for (int i = 0; i + 1 < count; i++) {
            if (Character.isLowSurrogate(chars[i]) && Character.isHighSurrogate(chars[i + 1])) {
                swap(i, i + 1);
                i++;
            }
        }
    }

    private void swap(int i, int j) {
        char saved = chars[i];
        chars[i] = chars[j];
        chars[j] = saved;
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
