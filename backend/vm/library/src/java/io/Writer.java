package java.io;

/** Somewhere to write text. */
public abstract class Writer implements Appendable, Closeable {
    public abstract void write(char[] chars, int offset, int count) throws IOException;

    public abstract void flush() throws IOException;

    public void write(String text) throws IOException {
        write(text.toCharArray(), 0, text.length());
    }

    public Writer append(CharSequence text) throws IOException {
        write(String.valueOf(text));
        return this;
    }

    public Writer append(CharSequence text, int start, int end) throws IOException {
        return append(String.valueOf(text).substring(start, end));
    }

    public Writer append(char c) throws IOException {
        return append(String.valueOf(c));
    }
}
