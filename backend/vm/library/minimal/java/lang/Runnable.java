package java.lang;

/** A piece of work without a result. */
public interface Runnable {
    void run();
}
