package java.io;

/** Prints to another writer, and keeps its failures to itself. */
public class PrintWriter extends Writer {
    private final Writer target;
    private boolean failed;

    private interface Action {
        void run() throws IOException;
    }

    public PrintWriter(Writer target) {
        this.target = target;
    }

    public PrintWriter(Writer target, boolean autoFlush) {
        this(target);
    }

    public void write(char[] chars, int offset, int count) {
        write(new String(chars, offset, count));
    }

    public void write(String text) {
        attempt(() -> target.write(text));
    }

    public void print(String text) {
        write(String.valueOf(text));
    }

    public void print(Object value) {
        write(String.valueOf(value));
    }

    public void println() {
        write("\n");
    }

    public void println(String text) {
        write(text + "\n");
    }

    public void println(Object value) {
        write(value + "\n");
    }

    public PrintWriter printf(String format, Object... arguments) {
        write(String.format(format, arguments));
        return this;
    }

    public void flush() {
        attempt(target::flush);
    }

    public void close() {
        attempt(target::close);
    }

    public boolean checkError() {
        return failed;
    }

    private void attempt(Action action) {
        try {
            action.run();
        } catch (IOException failure) {
            failed = true;
        }
    }
}
