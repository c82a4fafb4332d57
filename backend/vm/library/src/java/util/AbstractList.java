package java.util;

import java.util.function.Consumer;

/** A list in terms of access by index, with fail-fast iterators. */
public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
    protected int modCount;

    protected AbstractList() {}

    public boolean add(E element) {
        add(size(), element);
        return true;
    }

    public E set(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public void add(int index, E element) {
        throw new UnsupportedOperationException();
    }

    public E remove(int index) {
        throw new UnsupportedOperationException();
    }

    public boolean addAll(Collection<? extends E> others) {
        return addAll(size(), others);
    }

    public boolean addAll(int index, Collection<? extends E> others) {
        checkPosition(index, size());
        Object[] added = others.toArray();
        for (Object element : added) add(index++, (E) element);
        return added.length > 0;
    }

    public boolean contains(Object wanted) {
        return indexOf(wanted) >= 0;
    }

    public int indexOf(Object wanted) {
        for (int i = 0; i < size(); i++) {
            if (Objects.equals(wanted, get(i))) return i;
        }
        return -1;
    }

    public int lastIndexOf(Object wanted) {
        for (int i = size() - 1; i >= 0; i--) {
            if (Objects.equals(wanted, get(i))) return i;
        }
        return -1;
    }

    public void clear() {
        removeRange(0, size());
    }

    protected void removeRange(int from, int to) {
        for (int i = to - 1; i >= from; i--) remove(i);
    }

    public Iterator<E> iterator() {
        return new Cursor(0);
    }

    public ListIterator<E> listIterator() {
        return listIterator(0);
    }

    public ListIterator<E> listIterator(int index) {
        checkPosition(index, size());
        return new Cursor(index);
    }

    public void forEach(Consumer<? super E> action) {
        int expected = modCount;
        for (E element : this) {
            action.accept(element);
            checkUnchanged(expected);
        }
    }

    public List<E> subList(int from, int to) {
        if (from < 0) throw new IndexOutOfBoundsException("fromIndex = " + from);
        if (to > size()) throw new IndexOutOfBoundsException("toIndex = " + to);
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        return new SubList<>(this, from, to - from);
    }

    public boolean equals(Object other) {
        if (other == this) return true;
        if (!(other instanceof List)) return false;
        Iterator<?> theirs = ((List<?>) other).iterator();
        for (E element : this) {
            if (!theirs.hasNext() || !Objects.equals(element, theirs.next())) return false;
        }
        return !theirs.hasNext();
    }

    public int hashCode() {
        return Arrays.hashCode(toArray());
    }

    static void checkPosition(int index, int size) {
        if (index < 0 || index > size) throw new IndexOutOfBoundsException("Index: " + index + ", Size: " + size);
    }

    final void checkUnchanged(int expected) {
        if (modCount != expected) throw new ConcurrentModificationException();
    }

    /** The iterator of any list with access by index. */
    private final class Cursor implements ListIterator<E> {
        private int position;
        private int returned = -1;
        private int expected = modCount;

        Cursor(int position) {
            this.position = position;
        }

        public boolean hasNext() {
            return position != size();
        }

        public boolean hasPrevious() {
            return position > 0;
        }

        public int nextIndex() {
            return position;
        }

        public int previousIndex() {
            return position - 1;
        }

        public E next() {
            E element = visit(position);
            position++;
            return element;
        }

        public E previous() {
            E element = visit(position - 1);
            position--;
            return element;
        }

        private E visit(int index) {
            checkUnchanged(expected);
            try {
                E element = get(index);
                returned = index;
                return element;
            } catch (IndexOutOfBoundsException outside) {
                checkUnchanged(expected);
                throw new NoSuchElementException();
            }
        }

        public void remove() {
            checkReturned();
            AbstractList.this.remove(returned);
            position = returned;
            returned = -1;
            expected = modCount;
        }

        public void set(E element) {
            checkReturned();
            AbstractList.this.set(returned, element);
        }

        public void add(E element) {
            checkUnchanged(expected);
            AbstractList.this.add(position++, element);
            returned = -1;
            expected = modCount;
        }

        private void checkReturned() {
            if (returned < 0) throw new IllegalStateException();
            checkUnchanged(expected);
        }
    }

    /** A window on a list; it fails once the list is resized behind its back. */
    private static final class SubList<E> extends AbstractList<E> {
        private final AbstractList<E> parent;
        private final int offset;
        private int size;

        SubList(AbstractList<E> parent, int offset, int size) {
            this.parent = parent;
            this.offset = offset;
            this.size = size;
            modCount = parent.modCount;
        }

        public int size() {
            parent.checkUnchanged(modCount);
            return size;
        }

        public E get(int index) {
            return parent.get(offset + Objects.checkIndex(index, size()));
        }

        public E set(int index, E element) {
            return parent.set(offset + Objects.checkIndex(index, size()), element);
        }

        public void add(int index, E element) {
            checkPosition(index, size());
            parent.add(offset + index, element);
            modCount = parent.modCount;
            size++;
        }

        public E remove(int index) {
            E removed = parent.remove(offset + Objects.checkIndex(index, size()));
            modCount = parent.modCount;
            size--;
            return removed;
        }
    }
}
