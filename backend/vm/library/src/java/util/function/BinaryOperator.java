package java.util.function;

import java.util.Comparator;
import java.util.Objects;

/** Combines two objects of a type into a third. */
public interface BinaryOperator<T> extends BiFunction<T, T, T> {
    static <T> BinaryOperator<T> minBy(Comparator<? super T> order) {
        Objects.requireNonNull(order);
        return new BinaryOperator<T>() {
            public T apply(T first, T second) {
                return order.compare(first, second) <= 0 ? first : second;
            }
        };
    }

    static <T> BinaryOperator<T> maxBy(Comparator<? super T> order) {
        Objects.requireNonNull(order);
        return new BinaryOperator<T>() {
            public T apply(T first, T second) {
                return order.compare(first, second) >= 0 ? first : second;
            }
        };
    }
}
