package java.util;

import java.io.Serializable;
import jdk.internal.util.KeySet;

/** A set of the constants of one enum, in their order. */
public class EnumSet<E extends Enum<E>> extends KeySet<E, Boolean> implements Cloneable, Serializable {
    private final Class<E> type;

    private EnumSet(Class<E> type) {
        super(new EnumMap<E, Boolean>(type));
        this.type = type;
    }

    public boolean add(E element) {
        return map.put(element, Boolean.TRUE) == null;
    }

    public EnumSet<E> clone() {
        return copyOf(this);
    }

    public static <E extends Enum<E>> EnumSet<E> noneOf(Class<E> type) {
        return new EnumSet<>(type);
    }

    public static <E extends Enum<E>> EnumSet<E> allOf(Class<E> type) {
        EnumSet<E> set = noneOf(type);
        Collections.addAll(set, type.getEnumConstants());
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> complementOf(EnumSet<E> other) {
        EnumSet<E> set = allOf(other.type);
        set.removeAll(other);
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> copyOf(EnumSet<E> other) {
        EnumSet<E> set = noneOf(other.type);
        set.addAll(other);
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> range(E from, E to) {
        if (from.compareTo(to) > 0) throw new IllegalArgumentException(from + " > " + to);
        return of(from,
                Arrays.copyOfRange(from.getDeclaringClass().getEnumConstants(), from.ordinal(), to.ordinal() + 1));
    }

    public static <E extends Enum<E>> EnumSet<E> of(E first, E... rest) {
        EnumSet<E> set = noneOf(first.getDeclaringClass());
        set.add(first);
        Collections.addAll(set, rest);
        return set;
    }

    public static <E extends Enum<E>> EnumSet<E> of(E e1) {
        return of(e1, (E[]) new Enum[] {});
    }

    public static <E extends Enum<E>> EnumSet<E> of(E e1, E e2) {
        return of(e1, (E[]) new Enum[] {e2});
    }

    public static <E extends Enum<E>> EnumSet<E> of(E e1, E e2, E e3) {
        return of(e1, (E[]) new Enum[] {e2, e3});
    }

    public static <E extends Enum<E>> EnumSet<E> of(E e1, E e2, E e3, E e4) {
        return of(e1, (E[]) new Enum[] {e2, e3, e4});
    }

    public static <E extends Enum<E>> EnumSet<E> of(E e1, E e2, E e3, E e4, E e5) {
        return of(e1, (E[]) new Enum[] {e2, e3, e4, e5});
    }
}
