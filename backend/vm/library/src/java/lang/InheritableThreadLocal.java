package java.lang;

/** A thread-local variable whose value passes to the threads that its thread creates. */
public class InheritableThreadLocal<T> extends ThreadLocal<T> {
    protected T childValue(T parentValue) {
        return parentValue;
    }
}
