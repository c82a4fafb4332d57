package java.io;

import jdk.internal.misc.VM;

/** A standard stream. Each call makes one write, so lines stay whole without a lock. */
public class PrintStream {
    private final int fd;

    protected PrintStream(int fd) {
        this.fd = fd;
    }

    public void print(String text) {
        VM.write(fd, text == null ? "null" : text);
    }

    public void print(boolean value) {
        print(String.valueOf(value));
    }

    public void print(char value) {
        print(String.valueOf(value));
    }

    public void print(int value) {
        print(String.valueOf(value));
    }

    public void print(long value) {
        print(String.valueOf(value));
    }

    public void print(float value) {
        print(String.valueOf(value));
    }

    public void print(double value) {
        print(String.valueOf(value));
    }

    public void print(char[] value) {
        print(String.valueOf(value));
    }

    public void print(Object value) {
        print(String.valueOf(value));
    }

    public void println() {
        print("\n");
    }

    public void println(String text) {
        print(text == null ? "null\n" : text.concat("\n"));
    }

    public void println(boolean value) {
        println(String.valueOf(value));
    }

    public void println(char value) {
        println(String.valueOf(value));
    }

    public void println(int value) {
        println(String.valueOf(value));
    }

    public void println(long value) {
        println(String.valueOf(value));
    }

    public void println(float value) {
        println(String.valueOf(value));
    }

    public void println(double value) {
        println(String.valueOf(value));
    }

    public void println(char[] value) {
        println(String.valueOf(value));
    }

    public void println(Object value) {
        println(String.valueOf(value));
    }

    /** Nothing is buffered, so there is nothing to do. */
    public void flush() {}
}
