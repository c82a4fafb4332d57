package java.util.function;

/** A source of long values. */
public interface LongSupplier {
    long getAsLong();
}
