package java.lang;

import java.util.stream.IntStream;

/** Readable text. */
public interface CharSequence {
    int length();

    char charAt(int index);

    CharSequence subSequence(int start, int end);

    String toString();

    default boolean isEmpty() {
        return length() == 0;
    }

    default IntStream chars() {
        return IntStream.range(0, length()).map(this::charAt);
    }
}
