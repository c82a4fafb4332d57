package java.io;

/** A resource whose closing may fail with an IOException. */
public interface Closeable extends AutoCloseable {
    void close() throws IOException;
}
