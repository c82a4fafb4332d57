package java.lang;

import java.io.Serializable;

/** The mirror of a class; the VM allocates it without running a constructor. */
public final class Class<T> implements Serializable {
    /** The VM's handle of the class. */
    private int klass;

    private Class() {}

    public native String getName();

    public native String getSimpleName();

    public native boolean isInstance(Object object);

    public native boolean isAssignableFrom(Class<?> other);

    public native boolean isArray();

    public native boolean isInterface();

    public native boolean isPrimitive();

    public native Class<? super T> getSuperclass();

    public native Class<?> getComponentType();

    public native boolean desiredAssertionStatus();

    static native Class<?> getPrimitiveClass(String name);

    private native Object[] enumValues();

    public T[] getEnumConstants() {
        return (T[]) enumValues();
    }

    public boolean isEnum() {
        return (Object) getSuperclass() == Enum.class;
    }

    public String getTypeName() {
        return isArray() ? getComponentType().getTypeName() + "[]" : getName();
    }

    public T cast(Object object) {
        if (object == null || isInstance(object)) return (T) object;
        throw new ClassCastException("Cannot cast " + object.getClass().getName() + " to " + getName());
    }

    public String toString() {
        return (isInterface() ? "interface " : isPrimitive() ? "" : "class ") + getName();
    }
}
