package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.RandomAccess;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A list that is copied for every change, so that readers and iterators need no lock. */
public class CopyOnWriteArrayList<E> extends AbstractList<E> implements List<E>, RandomAccess, Cloneable, Serializable {
    private final ReentrantLock lock = new ReentrantLock();
    /** Never changed once it is stored here. */
    private volatile ArrayList<E> current;

    public CopyOnWriteArrayList() {
        current = new ArrayList<>(0);
    }

    public CopyOnWriteArrayList(Collection<? extends E> initial) {
        current = new ArrayList<>(initial);
    }

    public CopyOnWriteArrayList(E[] initial) {
        this(Arrays.asList(initial));
    }

    public int size() {
        return current.size();
    }

    public E get(int index) {
        return current.get(index);
    }

    public E getFirst() {
        return current.getFirst();
    }

    public E getLast() {
        return current.getLast();
    }

    public int indexOf(Object element) {
        return current.indexOf(element);
    }

    public int lastIndexOf(Object element) {
        return current.lastIndexOf(element);
    }

    public Object[] toArray() {
        return current.toArray();
    }

    public Iterator<E> iterator() {
        return listIterator(0);
    }

    public ListIterator<E> listIterator(int index) {
        return Collections.<E>unmodifiableList(current).listIterator(index);
    }

    public boolean add(E element) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            boolean result = copy.add(element);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public E set(int index, E element) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            E result = copy.set(index, element);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public E remove(int index) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            E result = copy.remove(index);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public E removeFirst() {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            E result = copy.removeFirst();
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public E removeLast() {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            E result = copy.removeLast();
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public boolean remove(Object element) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            boolean result = copy.remove(element);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public boolean addAll(Collection<? extends E> others) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            boolean result = copy.addAll(others);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public boolean addAll(int index, Collection<? extends E> others) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            boolean result = copy.addAll(index, others);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public boolean removeIf(Predicate<? super E> filter) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            boolean result = copy.removeIf(filter);
            current = copy;
            return result;
        } finally {
            lock.unlock();
        }
    }

    public void add(int index, E element) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            copy.add(index, element);
            current = copy;
        } finally {
            lock.unlock();
        }
    }

    public void clear() {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            copy.clear();
            current = copy;
        } finally {
            lock.unlock();
        }
    }

    public void sort(Comparator<? super E> order) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            copy.sort(order);
            current = copy;
        } finally {
            lock.unlock();
        }
    }

    public void replaceAll(UnaryOperator<E> operator) {
        lock.lock();
        try {
            ArrayList<E> copy = new ArrayList<>(current);
            copy.replaceAll(operator);
            current = copy;
        } finally {
            lock.unlock();
        }
    }

    public Object clone() {
        return new CopyOnWriteArrayList<E>(current);
    }

    public boolean addIfAbsent(E element) {
        lock.lock();
        try {
            return !contains(element) && add(element);
        } finally {
            lock.unlock();
        }
    }
}
