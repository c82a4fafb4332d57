package java.util;

import java.io.Serializable;

/** A list in a growing array. */
public class ArrayList<E> extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private Object[] elements;
    private int size;

    public ArrayList() {
        this(10);
    }

    public ArrayList(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
        elements = new Object[capacity];
    }

    public ArrayList(Collection<? extends E> initial) {
        Object[] source = initial.toArray();
        size = source.length;
        elements = resized(source, size);
    }

    private static Object[] resized(Object[] source, int capacity) {
        Object[] copy = new Object[capacity];
        System.arraycopy(source, 0, copy, 0, source.length < capacity ? source.length : capacity);
        return copy;
    }

    public void ensureCapacity(int wanted) {
        if (wanted > elements.length)
            elements = resized(elements, Math.max(wanted, elements.length + elements.length / 2));
    }

    public void trimToSize() {
        elements = resized(elements, size);
    }

    public int size() {
        return size;
    }

    public E get(int index) {
        return (E) elements[Objects.checkIndex(index, size)];
    }

    public E set(int index, E element) {
        E previous = (E) elements[Objects.checkIndex(index, size)];
        elements[index] = element;
        return previous;
    }

    public boolean add(E element) {
        modCount++;
        int end = size;
        if (end >= elements.length) ensureCapacity(end + 1);
        elements[end] = element;
        size = end + 1;
        return true;
    }

    public void add(int index, E element) {
        checkPosition(index, size);
        modCount++;
        ensureCapacity(size + 1);
        System.arraycopy(elements, index, elements, index + 1, size - index);
        elements[index] = element;
        size++;
    }

    public E remove(int index) {
        E removed = (E) elements[Objects.checkIndex(index, size)];
        removeRange(index, index + 1);
        return removed;
    }

    protected void removeRange(int from, int to) {
        modCount++;
        System.arraycopy(elements, to, elements, from, size - to);
        for (int i = from; i < to; i++) elements[--size] = null;
    }

    public Object[] toArray() {
        return resized(elements, size);
    }

    public Object clone() {
        return new ArrayList<E>(this);
    }
}
