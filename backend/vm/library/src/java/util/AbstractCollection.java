package java.util;

import java.util.function.Predicate;

/** A collection in terms of its iterator and size. */
public abstract class AbstractCollection<E> implements Collection<E> {
    protected AbstractCollection() {}

    public boolean isEmpty() {
        return size() == 0;
    }

    public boolean contains(Object wanted) {
        for (E element : this) {
            if (Objects.equals(wanted, element)) return true;
        }
        return false;
    }

    public Object[] toArray() {
        // A concurrent collection may yield more or fewer elements than its size promised.
        ArrayList<E> elements = new ArrayList<>(size());
        for (E element : this) elements.add(element);
        return elements.toArray();
    }

    public <T> T[] toArray(T[] array) {
        Object[] elements = toArray();
        if (array.length < elements.length) array = Arrays.copyOf(array, elements.length);
        System.arraycopy(elements, 0, array, 0, elements.length);
        if (array.length > elements.length) array[elements.length] = null;
        return array;
    }

    public boolean add(E element) {
        throw new UnsupportedOperationException();
    }

    public boolean remove(Object wanted) {
        for (Iterator<E> cursor = iterator(); cursor.hasNext();) {
            if (Objects.equals(wanted, cursor.next())) {
                cursor.remove();
                return true;
            }
        }
        return false;
    }

    public boolean containsAll(Collection<?> others) {
        for (Object other : others) {
            if (!contains(other)) return false;
        }
        return true;
    }

    public boolean addAll(Collection<? extends E> others) {
        boolean changed = false;
        for (E other : others) changed |= add(other);
        return changed;
    }

    public boolean removeAll(Collection<?> others) {
        return removeIf(memberOf(others));
    }

    public boolean retainAll(Collection<?> others) {
        return removeIf(memberOf(others).negate());
    }

    private static Predicate<Object> memberOf(Collection<?> others) {
        return new Predicate<Object>() {
            public boolean test(Object element) {
                return others.contains(element);
            }
        };
    }

    public void clear() {
        for (Iterator<E> cursor = iterator(); cursor.hasNext();) {
            cursor.next();
            cursor.remove();
        }
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (E element : this) text.add(element == this ? "(this Collection)" : String.valueOf(element));
        return text.toString();
    }
}
