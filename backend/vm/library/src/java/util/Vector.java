package java.util;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A list in a growing array whose methods lock it. */
public class Vector<E> extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private final ArrayList<E> elements;

    public Vector() {
        this(10);
    }

    public Vector(int capacity) {
        elements = new ArrayList<>(capacity);
    }

    public Vector(Collection<? extends E> initial) {
        elements = new ArrayList<>(initial);
    }

    private int checked(int index) {
        if (index < 0 || index >= elements.size()) throw new ArrayIndexOutOfBoundsException(index);
        return index;
    }

    public synchronized E get(int index) {
        return elements.get(checked(index));
    }

    public synchronized E set(int index, E element) {
        return elements.set(checked(index), element);
    }

    public synchronized boolean add(E element) {
        modCount++;
        return elements.add(element);
    }

    public synchronized void add(int index, E element) {
        modCount++;
        elements.add(index == elements.size() ? index : checked(index), element);
    }

    public synchronized E remove(int index) {
        modCount++;
        return elements.remove(checked(index));
    }

    public synchronized int size() {
        return elements.size();
    }

    public synchronized boolean isEmpty() {
        return elements.isEmpty();
    }

    public synchronized int indexOf(Object element) {
        return elements.indexOf(element);
    }

    public synchronized int lastIndexOf(Object element) {
        return elements.lastIndexOf(element);
    }

    public synchronized Object[] toArray() {
        return elements.toArray();
    }

    public synchronized String toString() {
        return elements.toString();
    }

    public synchronized E getFirst() {
        return elements.getFirst();
    }

    public synchronized E getLast() {
        return elements.getLast();
    }

    public synchronized void ensureCapacity(int wanted) {
        elements.ensureCapacity(wanted);
    }

    public synchronized void replaceAll(UnaryOperator<E> operator) {
        elements.replaceAll(operator);
    }

    public synchronized void sort(Comparator<? super E> order) {
        elements.sort(order);
    }

    public synchronized boolean containsAll(Collection<?> others) {
        return super.containsAll(others);
    }

    public synchronized boolean remove(Object element) {
        return super.remove(element);
    }

    public synchronized boolean addAll(Collection<? extends E> others) {
        return super.addAll(others);
    }

    public synchronized boolean removeAll(Collection<?> others) {
        return super.removeAll(others);
    }

    public synchronized boolean retainAll(Collection<?> others) {
        return super.retainAll(others);
    }

    public synchronized boolean removeIf(Predicate<? super E> filter) {
        return super.removeIf(filter);
    }

    public synchronized void clear() {
        super.clear();
    }

    public synchronized boolean addAll(int index, Collection<? extends E> others) {
        return super.addAll(index, others);
    }

    public synchronized void forEach(Consumer<? super E> action) {
        super.forEach(action);
    }

    public synchronized E removeFirst() {
        return super.removeFirst();
    }

    public synchronized E removeLast() {
        return super.removeLast();
    }

    public synchronized boolean equals(Object other) {
        return super.equals(other);
    }

    public synchronized int hashCode() {
        return super.hashCode();
    }

    public void addElement(E element) {
        add(element);
    }

    public E elementAt(int index) {
        return get(index);
    }

    public E firstElement() {
        return getFirst();
    }

    public E lastElement() {
        return getLast();
    }

    public void setElementAt(E element, int index) {
        set(index, element);
    }

    public void insertElementAt(E element, int index) {
        add(index, element);
    }

    public boolean removeElement(Object element) {
        return remove(element);
    }

    public void removeElementAt(int index) {
        remove(index);
    }

    public void removeAllElements() {
        clear();
    }

    public Enumeration<E> elements() {
        return Collections.enumeration(new ArrayList<E>(this));
    }

    public Object clone() {
        return new Vector<E>(this);
    }
}
