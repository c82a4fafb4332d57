package java.util;

/** The forerunner of Iterator. */
public interface Enumeration<E> {
    boolean hasMoreElements();

    E nextElement();
}
