package java.util;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** An order on objects. */
public interface Comparator<T> {
    int compare(T a, T b);

    default Comparator<T> reversed() {
        return Collections.reverseOrder(this);
    }

    default Comparator<T> thenComparing(Comparator<? super T> tieBreaker) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                int result = Comparator.this.compare(a, b);
                return result != 0 ? result : tieBreaker.compare(a, b);
            }
        };
    }

    default<U> Comparator<T> thenComparing(Function<? super T, ? extends U> key, Comparator<? super U> order) {
        return thenComparing(Comparator.<T, U>comparing(key, order));
    }

    default<U extends Comparable<? super U>> Comparator<T> thenComparing(Function<? super T, ? extends U> key) {
        return thenComparing(key, NaturalOrder.INSTANCE);
    }

    static <T extends Comparable<? super T>> Comparator<T> naturalOrder() {
        return (Comparator<T>) (Comparator<?>) NaturalOrder.INSTANCE;
    }

    static <T extends Comparable<? super T>> Comparator<T> reverseOrder() {
        return Collections.reverseOrder();
    }

    static <T, U> Comparator<T> comparing(Function<? super T, ? extends U> key, Comparator<? super U> order) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                return order.compare(key.apply(a), key.apply(b));
            }
        };
    }

    static <T, U extends Comparable<? super U>> Comparator<T> comparing(Function<? super T, ? extends U> key) {
        return comparing(key, NaturalOrder.INSTANCE);
    }

    static <T> Comparator<T> comparingInt(ToIntFunction<? super T> key) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                return Integer.compare(key.applyAsInt(a), key.applyAsInt(b));
            }
        };
    }

    default Comparator<T> thenComparingInt(ToIntFunction<? super T> key) {
        return thenComparing(Comparator.<T>comparingInt(key));
    }

    static <T> Comparator<T> comparingLong(ToLongFunction<? super T> key) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                return Long.compare(key.applyAsLong(a), key.applyAsLong(b));
            }
        };
    }

    default Comparator<T> thenComparingLong(ToLongFunction<? super T> key) {
        return thenComparing(Comparator.<T>comparingLong(key));
    }

    static <T> Comparator<T> comparingDouble(ToDoubleFunction<? super T> key) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                return Double.compare(key.applyAsDouble(a), key.applyAsDouble(b));
            }
        };
    }

    default Comparator<T> thenComparingDouble(ToDoubleFunction<? super T> key) {
        return thenComparing(Comparator.<T>comparingDouble(key));
    }

    static <T> Comparator<T> nullsFirst(Comparator<? super T> order) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                if (a == null || b == null) return Boolean.compare(a != null, b != null);
                return order == null ? 0 : order.compare(a, b);
            }
        };
    }

    static <T> Comparator<T> nullsLast(Comparator<? super T> order) {
        return new Comparator<T>() {
            public int compare(T a, T b) {
                if (a == null || b == null) return Boolean.compare(a == null, b == null);
                return order == null ? 0 : order.compare(a, b);
            }
        };
    }
}
