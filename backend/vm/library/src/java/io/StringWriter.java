package java.io;

/** Collects what is written. */
public class StringWriter extends Writer {
    private final StringBuffer buffer = new StringBuffer();

    public void write(char[] chars, int offset, int count) {
        write(new String(chars, offset, count));
    }

    public void write(String text) {
        buffer.append(text);
    }

    public void flush() {}

    public void close() throws IOException {}

    public String toString() {
        return buffer.toString();
    }
}
