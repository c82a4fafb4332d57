package java.lang;

import java.io.Serializable;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.internal.misc.VM;

/** Immutable text as UTF-16 code units. */
public final class String implements Serializable, Comparable<String>, CharSequence {
    // CASE_INSENSITIVE_ORDER is the only static state; it costs one small object at start-up.
    public static final Comparator<String> CASE_INSENSITIVE_ORDER = new IgnoringCase();

    /** Exactly as long as the text. The VM makes strings by setting this field alone. */
    private final char[] value;

    public String() {
        value = new char[0];
    }

    public String(String original) {
        value = original.value;
    }

    public String(StringBuilder builder) {
        this(builder.toString());
    }

    public String(StringBuffer buffer) {
        this(buffer.toString());
    }

    public String(char[] chars) {
        this(chars, 0, chars.length);
    }

    public String(char[] chars, int offset, int count) {
        if (offset < 0 || count < 0 || offset > chars.length - count)
            throw new StringIndexOutOfBoundsException(
                    "offset " + offset + ", count " + count + ", length " + chars.length);
        value = new char[count];
        System.arraycopy(chars, offset, value, 0, count);
    }

    public String(byte[] bytes) {
        this(bytes, Charset.defaultCharset());
    }

    public String(byte[] bytes, int offset, int count) {
        checkRange(offset, offset + count, bytes.length);
        value = new String(Arrays.copyOfRange(bytes, offset, offset + count)).value;
    }

    public String(byte[] bytes, Charset charset) {
        this(charset.toText(bytes));
    }

    public String(byte[] bytes, String charset) throws UnsupportedEncodingException {
        this(bytes, Charset.named(charset));
    }

    /** The second parameter only tells this constructor from the one that copies. */
    private String(char[] owned, boolean unused) {
        value = owned;
    }

    /** Takes over an array that nobody will change. */
    static String wrap(char[] owned) {
        return new String(owned, true);
    }

    static void checkRange(int begin, int end, int length) {
        if (begin < 0 || begin > end || end > length)
            throw new StringIndexOutOfBoundsException("begin " + begin + ", end " + end + ", length " + length);
    }

    public native String intern();

    public int length() {
        return value.length;
    }

    public boolean isEmpty() {
        return value.length == 0;
    }

    public boolean isBlank() {
        return stripLeading().isEmpty();
    }

    public char charAt(int index) {
        if (index < 0 || index >= value.length) throw new StringIndexOutOfBoundsException(index);
        return value[index];
    }

    public int codePointAt(int index) {
        char first = charAt(index);
        boolean pair = Character.isHighSurrogate(first) && index + 1 < value.length
                && Character.isLowSurrogate(value[index + 1]);
        return pair ? Character.toCodePoint(first, value[index + 1]) : first;
    }

    public int codePointCount(int begin, int end) {
        checkRange(begin, end, value.length);
        int count = 0;
        for (int i = begin; i < end; i += Character.charCount(codePointAt(i))) count++;
        return count;
    }

    public void getChars(int begin, int end, char[] target, int targetBegin) {
        checkRange(begin, end, value.length);
        System.arraycopy(value, begin, target, targetBegin, end - begin);
    }

    public byte[] getBytes() {
        return getBytes(Charset.defaultCharset());
    }

    public byte[] getBytes(Charset charset) {
        return charset.toBytes(this);
    }

    public byte[] getBytes(String charset) throws UnsupportedEncodingException {
        return getBytes(Charset.named(charset));
    }

    public IntStream codePoints() {
        return IntStream.iterate(0, i -> i < length(), i -> i + Character.charCount(codePointAt(i)))
                .map(this::codePointAt);
    }

    public Stream<String> lines() {
        String[] lines = split("\r\n|\r|\n", -1);
        return Stream.of(lines).limit(lines.length - (lines[lines.length - 1].isEmpty() ? 1 : 0));
    }

    public String indent(int columns) {
        return lines().map(line -> {
            int removed = Math.min(Math.max(-columns, 0), line.length() - line.stripLeading().length());
            return " ".repeat(Math.max(columns, 0)) + line.substring(removed) + "\n";
        }).collect(Collectors.joining());
    }

    public char[] toCharArray() {
        return value.clone();
    }

    public String toString() {
        return this;
    }

    public boolean equals(Object other) {
        if (this == other) return true;
        return other instanceof String && ((String) other).value.length == value.length
                && startsWith((String) other, 0);
    }

    public int hashCode() {
        int hash = 0;
        for (char c : value) hash = 31 * hash + c;
        return hash;
    }

    public boolean contentEquals(CharSequence other) {
        return equals(other.toString());
    }

    public boolean equalsIgnoreCase(String other) {
        return other != null && other.value.length == value.length && compareToIgnoreCase(other) == 0;
    }

    public int compareTo(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            if (value[i] != other.value[i]) return value[i] - other.value[i];
        }
        return value.length - other.value.length;
    }

    public int compareToIgnoreCase(String other) {
        for (int i = 0; i < value.length && i < other.value.length; i++) {
            int difference = foldCase(value[i]) - foldCase(other.value[i]);
            if (difference != 0) return difference;
        }
        return value.length - other.value.length;
    }

    private static char foldCase(char c) {
        return Character.toLowerCase(Character.toUpperCase(c));
    }

    public boolean regionMatches(int start, String other, int otherStart, int length) {
        return regionMatches(false, start, other, otherStart, length);
    }

    public boolean regionMatches(boolean ignoreCase, int start, String other, int otherStart, int length) {
        if (start < 0 || otherStart < 0 || length > value.length - start || length > other.length() - otherStart)
            return false;
        for (int i = 0; i < length; i++) {
            char mine = value[start + i];
            char theirs = other.value[otherStart + i];
            if (mine != theirs && !(ignoreCase && foldCase(mine) == foldCase(theirs))) return false;
        }
        return true;
    }

    public boolean startsWith(String prefix, int offset) {
        char[] wanted = prefix.value;
        if (offset < 0 || offset > value.length - wanted.length) return false;
        for (int i = 0; i < wanted.length; i++) {
            if (value[offset + i] != wanted[i]) return false;
        }
        return true;
    }

    public boolean startsWith(String prefix) {
        return startsWith(prefix, 0);
    }

    public boolean endsWith(String suffix) {
        return startsWith(suffix, value.length - suffix.value.length);
    }

    public boolean contains(CharSequence part) {
        return indexOf(part.toString()) >= 0;
    }

    public int indexOf(int c) {
        return indexOf(c, 0);
    }

    public int indexOf(int c, int from) {
        if (c > Character.MAX_VALUE) return indexOf(Character.toString(c), from);
        for (int i = from < 0 ? 0 : from; i < value.length; i++) {
            if (value[i] == c) return i;
        }
        return -1;
    }

    public int indexOf(String part) {
        return indexOf(part, 0);
    }

    public int indexOf(String part, int from) {
        for (int i = Math.max(0, Math.min(from, value.length)); i <= value.length - part.value.length; i++) {
            if (startsWith(part, i)) return i;
        }
        return -1;
    }

    public int lastIndexOf(int c) {
        return lastIndexOf(c, value.length);
    }

    public int lastIndexOf(int c, int from) {
        return c < 0 ? -1 : lastIndexOf(Character.toString(c), from);
    }

    public int lastIndexOf(String part) {
        return lastIndexOf(part, value.length);
    }

    public int lastIndexOf(String part, int from) {
        for (int i = Math.min(from, value.length - part.value.length); i >= 0; i--) {
            if (startsWith(part, i)) return i;
        }
        return -1;
    }

    public String substring(int begin) {
        return substring(begin, value.length);
    }

    public String substring(int begin, int end) {
        checkRange(begin, end, value.length);
        return end - begin == value.length ? this : new String(value, begin, end - begin);
    }

    public CharSequence subSequence(int begin, int end) {
        return substring(begin, end);
    }

    public String concat(String other) {
        if (other.value.length == 0) return this;
        char[] joined = new char[value.length + other.value.length];
        System.arraycopy(value, 0, joined, 0, value.length);
        System.arraycopy(other.value, 0, joined, value.length, other.value.length);
        return wrap(joined);
    }

    public String repeat(int count) {
        if (count < 0) throw new IllegalArgumentException("count is negative: " + count);
        if ((long) value.length * count > Integer.MAX_VALUE)
            throw new OutOfMemoryError("Required length exceeds implementation limit");
        char[] repeated = new char[value.length * count];
        for (int at = 0; at < repeated.length; at += value.length) {
            System.arraycopy(value, 0, repeated, at, value.length);
        }
        return wrap(repeated);
    }

    public String replace(char target, char replacement) {
        if (indexOf(target) < 0) return this;
        char[] replaced = toCharArray();
        for (int i = 0; i < replaced.length; i++) {
            if (replaced[i] == target) replaced[i] = replacement;
        }
        return wrap(replaced);
    }

    public String replace(CharSequence target, CharSequence replacement) {
        String wanted = target.toString();
        String inserted = replacement.toString();
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int at = indexOf(wanted); at >= 0; at = indexOf(wanted, at + Math.max(1, wanted.length()))) {
            result.append(value, copied, at - copied).append(inserted);
            copied = at + wanted.length();
            if (at == value.length) break;
        }
        return result.append(value, copied, value.length - copied).toString();
    }

    public boolean matches(String regex) {
        return Pattern.matches(regex, this);
    }

    public String replaceAll(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceAll(replacement);
    }

    public String replaceFirst(String regex, String replacement) {
        return Pattern.compile(regex).matcher(this).replaceFirst(replacement);
    }

    public String[] split(String regex) {
        return split(regex, 0);
    }

    public String[] split(String regex, int limit) {
        return Pattern.compile(regex).split(this, limit);
    }

    public String trim() {
        int begin = 0;
        int end = value.length;
        while (begin < end && value[begin] <= ' ') begin++;
        while (begin < end && value[end - 1] <= ' ') end--;
        return substring(begin, end);
    }

    public String strip() {
        return stripLeading().stripTrailing();
    }

    public String stripLeading() {
        int begin = 0;
        while (begin < value.length && Character.isWhitespace(value[begin])) begin++;
        return substring(begin);
    }

    public String stripTrailing() {
        int end = value.length;
        while (end > 0 && Character.isWhitespace(value[end - 1])) end--;
        return substring(0, end);
    }

    public String toUpperCase() {
        String mapped = VM.toUpperCase(this);
        return equals(mapped) ? this : mapped;
    }

    public String toUpperCase(Locale locale) {
        Objects.requireNonNull(locale);
        return toUpperCase();
    }

    public String toLowerCase() {
        String mapped = VM.toLowerCase(this);
        return equals(mapped) ? this : mapped;
    }

    public String toLowerCase(Locale locale) {
        Objects.requireNonNull(locale);
        return toLowerCase();
    }

    public <R> R transform(Function<? super String, ? extends R> function) {
        return function.apply(this);
    }

    public String formatted(Object... arguments) {
        return format(this, arguments);
    }

    public static String format(String format, Object... arguments) {
        return new Formatter().format(format, arguments).toString();
    }

    /** Every locale that exists here formats alike. */
    public static String format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public static String join(CharSequence delimiter, CharSequence... parts) {
        return join(delimiter, Arrays.asList(parts));
    }

    public static String join(CharSequence delimiter, Iterable<? extends CharSequence> parts) {
        StringJoiner joiner = new StringJoiner(delimiter);
        for (CharSequence part : parts) joiner.add(part);
        return joiner.toString();
    }

    public static String valueOf(Object object) {
        return object == null ? "null" : object.toString();
    }

    public static String valueOf(char c) {
        return wrap(new char[] {c});
    }

    public static String valueOf(char[] chars) {
        return new String(chars);
    }

    public static String valueOf(char[] chars, int offset, int count) {
        return new String(chars, offset, count);
    }

    public static String copyValueOf(char[] chars) {
        return new String(chars);
    }

    public static String valueOf(boolean value) {
        return value ? "true" : "false";
    }

    public static String valueOf(int value) {
        return Boxes.signedText(value, 10);
    }

    public static String valueOf(long value) {
        return Boxes.signedText(value, 10);
    }

    public static String valueOf(float value) {
        return Float.toString(value);
    }

    public static String valueOf(double value) {
        return Double.toString(value);
    }

    /** The order of compareToIgnoreCase. */
    private static final class IgnoringCase implements Comparator<String> {
        public int compare(String a, String b) {
            return a.compareToIgnoreCase(b);
        }
    }
}
