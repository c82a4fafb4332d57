package java.util;

import java.io.Serializable;

/** A doubly linked list. */
public class LinkedList<E> extends AbstractList<E> implements List<E>, Deque<E>, Cloneable, Serializable {
    /** The list is a ring through this node, which holds no element. */
    private final Link<E> ends = new Link<>(null);
    private int size;
    /** The node found last, so that going through the list by index takes linear time. */
    private Position<E> recent;

    /** A node of the ring. */
    private static final class Link<E> {
        E element;
        Link<E> previous = this;
        Link<E> next = this;

        Link(E element) {
            this.element = element;
        }
    }

    /** A node with its index; immutable, because readers may share the list without a lock. */
    private static final class Position<E> {
        final Link<E> link;
        final int index;

        Position(Link<E> link, int index) {
            this.link = link;
            this.index = index;
        }
    }

    public LinkedList() {}

    public LinkedList(Collection<? extends E> initial) {
        addAll(initial);
    }

    private Link<E> linkAt(int index) {
        if (index < 0 || index >= size) throw new IndexOutOfBoundsException("Index: " + index + ", Size: " + size);
        if (index == 0) return ends.next;
        Link<E> link = ends;
        int at = index < size / 2 ? -1 : size;
        Position<E> near = recent;
        if (near != null && Math.abs(near.index - index) < Math.abs(at - index)) {
            link = near.link;
            at = near.index;
        }
        for (; at < index; at++) link = link.next;
        for (; at > index; at--) link = link.previous;
        recent = new Position<>(link, index);
        return link;
    }

    private void linkBefore(Link<E> successor, E element) {
        Link<E> link = new Link<>(element);
        link.previous = successor.previous;
        link.next = successor;
        link.previous.next = link;
        successor.previous = link;
        resized(1);
    }

    private E unlink(Link<E> link) {
        if (link == ends) throw new NoSuchElementException();
        link.previous.next = link.next;
        link.next.previous = link.previous;
        resized(-1);
        return link.element;
    }

    private void resized(int change) {
        size += change;
        modCount++;
        recent = null;
    }

    public int size() {
        return size;
    }

    public E get(int index) {
        return linkAt(index).element;
    }

    public E set(int index, E element) {
        Link<E> link = linkAt(index);
        E previous = link.element;
        link.element = element;
        return previous;
    }

    public void add(int index, E element) {
        linkBefore(index == size ? ends : linkAt(index), element);
    }

    public E remove(int index) {
        return unlink(linkAt(index));
    }

    public void addFirst(E element) {
        linkBefore(ends.next, element);
    }

    public boolean offerFirst(E element) {
        addFirst(element);
        return true;
    }

    public E removeFirst() {
        return unlink(ends.next);
    }

    public E pollFirst() {
        return size == 0 ? null : unlink(ends.next);
    }

    public E getFirst() {
        if (size == 0) throw new NoSuchElementException();
        return ends.next.element;
    }

    public E peekFirst() {
        return ends.next.element;
    }

    public boolean removeFirstOccurrence(Object element) {
        int index = indexOf(element);
        if (index >= 0) remove(index);
        return index >= 0;
    }

    public void addLast(E element) {
        linkBefore(ends, element);
    }

    public boolean offerLast(E element) {
        addLast(element);
        return true;
    }

    public E removeLast() {
        return unlink(ends.previous);
    }

    public E pollLast() {
        return size == 0 ? null : unlink(ends.previous);
    }

    public E getLast() {
        if (size == 0) throw new NoSuchElementException();
        return ends.previous.element;
    }

    public E peekLast() {
        return ends.previous.element;
    }

    public boolean removeLastOccurrence(Object element) {
        int index = lastIndexOf(element);
        if (index >= 0) remove(index);
        return index >= 0;
    }

    public boolean offer(E element) {
        return add(element);
    }

    public E remove() {
        return removeFirst();
    }

    public E pop() {
        return removeFirst();
    }

    public E poll() {
        return pollFirst();
    }

    public E element() {
        return getFirst();
    }

    public E peek() {
        return peekFirst();
    }

    public void push(E element) {
        addFirst(element);
    }

    public Iterator<E> descendingIterator() {
        return new ReversedList<E>(this).iterator();
    }

    public Object clone() {
        return new LinkedList<E>(this);
    }
}
