package java.util;

import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Pipeline;
import java.util.stream.Stream;

/** A group of elements. */
public interface Collection<E> extends Iterable<E> {
    int size();

    boolean isEmpty();

    boolean contains(Object element);

    Object[] toArray();

    <T> T[] toArray(T[] array);

    boolean add(E element);

    boolean remove(Object element);

    boolean containsAll(Collection<?> others);

    boolean addAll(Collection<? extends E> others);

    boolean removeAll(Collection<?> others);

    boolean retainAll(Collection<?> others);

    void clear();

    default<T> T[] toArray(IntFunction<T[]> allocator) {
        return toArray(allocator.apply(0));
    }

    default boolean removeIf(Predicate<? super E> filter) {
        boolean changed = false;
        for (Iterator<E> cursor = iterator(); cursor.hasNext();) {
            if (filter.test(cursor.next())) {
                cursor.remove();
                changed = true;
            }
        }
        return changed;
    }

    default Stream<E> stream() {
        return Pipeline.over(this);
    }

    default Stream<E> parallelStream() {
        return stream().parallel();
    }
}
