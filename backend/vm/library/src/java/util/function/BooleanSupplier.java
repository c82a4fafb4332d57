package java.util.function;

/** A source of boolean values. */
public interface BooleanSupplier {
    boolean getAsBoolean();
}
