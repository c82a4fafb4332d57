package java.util.function;

/** A source of int values. */
public interface IntSupplier {
    int getAsInt();
}
