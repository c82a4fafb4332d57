package java.lang.invoke;

/** Lets javac compile the library's own lambdas. The VM links them itself, and never calls this. */
public final class LambdaMetafactory {
    public static native CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType captured,
            MethodType erased, MethodHandle body, MethodType declared);
}
