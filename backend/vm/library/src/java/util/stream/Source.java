package java.util.stream;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;

/** Elements that are computed when they are asked for. */
interface Source<T> {
    /** Gives the sink one element or none, and says whether more may follow. */
    boolean advance(Consumer<? super T> sink);

    /** Makes the iterator only when the first element is wanted. */
    static <T> Source<T> of(Iterable<? extends T> elements) {
        return new Source<T>() {
            private Iterator<? extends T> cursor;

            public boolean advance(Consumer<? super T> sink) {
                if (cursor == null) cursor = elements.iterator();
                if (!cursor.hasNext()) return false;
                sink.accept(cursor.next());
                return true;
            }
        };
    }

    default Iterator<T> iterator() {
        return new Iterator<T>() {
            private T next;
            private boolean ready;
            private boolean more = true;
            private final Consumer<T> keep = element -> {
                next = element;
                ready = true;
            };

            public boolean hasNext() {
                while (!ready && more) more = advance(keep);
                return ready;
            }

            public T next() {
                if (!hasNext()) throw new NoSuchElementException();
                ready = false;
                return next;
            }
        };
    }
}
