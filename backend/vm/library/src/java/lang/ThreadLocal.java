package java.lang;

import java.util.Objects;
import java.util.function.Supplier;

/** A variable of which each thread has its own copy. */
public class ThreadLocal<T> {
    /** A link in a thread's list of values; only that thread touches it. */
    static final class Binding {
        final ThreadLocal<?> variable;
        Object value;
        Binding next;

        Binding(ThreadLocal<?> variable, Object value, Binding next) {
            this.variable = variable;
            this.value = value;
            this.next = next;
        }
    }

    public static <S> ThreadLocal<S> withInitial(Supplier<? extends S> supplier) {
        Objects.requireNonNull(supplier);
        return new ThreadLocal<S>() {
            protected S initialValue() {
                return supplier.get();
            }
        };
    }

    protected T initialValue() {
        return null;
    }

    public T get() {
        Binding binding = find();
        if (binding != null) return (T) binding.value;
        T value = initialValue();
        bind(value);
        return value;
    }

    public void set(T value) {
        bind(value);
    }

    public void remove() {
        Thread thread = Thread.currentThread();
        Binding previous = null;
        for (Binding binding = thread.locals; binding != null; previous = binding, binding = binding.next) {
            if (binding.variable != this) continue;
            if (previous == null) {
                thread.locals = binding.next;
            } else {
                previous.next = binding.next;
            }
            return;
        }
    }

    private Binding find() {
        Binding binding = Thread.currentThread().locals;
        while (binding != null && binding.variable != this) binding = binding.next;
        return binding;
    }

    private void bind(T value) {
        Binding binding = find();
        if (binding != null) {
            binding.value = value;
        } else {
            Thread thread = Thread.currentThread();
            thread.locals = new Binding(this, value, thread.locals);
        }
    }

    static Binding inherit(Binding parent) {
        Binding child = null;
        for (Binding binding = parent; binding != null; binding = binding.next) {
            if (binding.variable instanceof InheritableThreadLocal) {
                InheritableThreadLocal<Object> variable = (InheritableThreadLocal<Object>) binding.variable;
                child = new Binding(variable, variable.childValue(binding.value), child);
            }
        }
        return child;
    }
}
