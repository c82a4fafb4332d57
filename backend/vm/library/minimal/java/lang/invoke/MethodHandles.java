package java.lang.invoke;

/** Only for the signature of {@link LambdaMetafactory}. */
public final class MethodHandles {
    public static final class Lookup {}
}
