package java.util.stream;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** The usual collectors. Each keeps the elements in a list, and makes its result from a stream of them. */
public final class Collectors {
    private Collectors() {}

    private static <T, R> Collector<T, ?, R> by(Function<Stream<T>, R> result) {
        return new Collector<T, List<T>, R>() {
            public Supplier<List<T>> supplier() {
                return ArrayList::new;
            }

            public BiConsumer<List<T>, T> accumulator() {
                return List::add;
            }

            public Function<List<T>, R> finisher() {
                return elements -> result.apply(elements.stream());
            }
        };
    }

    public static <T, C extends Collection<T>> Collector<T, ?, C> toCollection(Supplier<C> factory) {
        return by(elements -> elements.collect(factory, Collection::add, null));
    }

    public static <T> Collector<T, ?, List<T>> toList() {
        return toCollection(ArrayList::new);
    }

    public static <T> Collector<T, ?, List<T>> toUnmodifiableList() {
        return by(Stream::toList);
    }

    public static <T> Collector<T, ?, Set<T>> toSet() {
        return toCollection(HashSet::new);
    }

    public static Collector<CharSequence, ?, String> joining() {
        return joining("");
    }

    public static Collector<CharSequence, ?, String> joining(CharSequence separator) {
        return joining(separator, "", "");
    }

    public static Collector<CharSequence, ?, String> joining(
            CharSequence separator, CharSequence prefix, CharSequence suffix) {
        return by(texts -> prefix + String.join(separator, texts.toList()) + suffix);
    }

    public static <T> Collector<T, ?, Long> counting() {
        return by(Stream::count);
    }

    public static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<? super T> mapper) {
        return by(elements -> elements.mapToInt(mapper).sum());
    }

    public static <T> Collector<T, ?, Double> averagingInt(ToIntFunction<? super T> mapper) {
        return by(elements -> elements.mapToInt(mapper).average().orElse(0));
    }

    public static <T> Collector<T, ?, IntSummaryStatistics> summarizingInt(ToIntFunction<? super T> mapper) {
        return by(elements -> elements.mapToInt(mapper).summaryStatistics());
    }

    public static <T> Collector<T, ?, Long> summingLong(ToLongFunction<? super T> mapper) {
        return by(elements -> elements.mapToLong(mapper).sum());
    }

    public static <T> Collector<T, ?, Double> averagingLong(ToLongFunction<? super T> mapper) {
        return by(elements -> elements.mapToLong(mapper).average().orElse(0));
    }

    public static <T> Collector<T, ?, LongSummaryStatistics> summarizingLong(ToLongFunction<? super T> mapper) {
        return by(elements -> elements.mapToLong(mapper).summaryStatistics());
    }

    public static <T> Collector<T, ?, Double> summingDouble(ToDoubleFunction<? super T> mapper) {
        return by(elements -> elements.mapToDouble(mapper).sum());
    }

    public static <T> Collector<T, ?, Double> averagingDouble(ToDoubleFunction<? super T> mapper) {
        return by(elements -> elements.mapToDouble(mapper).average().orElse(0));
    }

    public static <T> Collector<T, ?, DoubleSummaryStatistics> summarizingDouble(ToDoubleFunction<? super T> mapper) {
        return by(elements -> elements.mapToDouble(mapper).summaryStatistics());
    }

    public static <T> Collector<T, ?, Optional<T>> minBy(Comparator<? super T> order) {
        return by(elements -> elements.min(order));
    }

    public static <T> Collector<T, ?, Optional<T>> maxBy(Comparator<? super T> order) {
        return by(elements -> elements.max(order));
    }

    public static <T, U, A, R> Collector<T, ?, R> mapping(
            Function<? super T, ? extends U> mapper, Collector<? super U, A, R> downstream) {
        return by(elements -> elements.<U>map(mapper).collect(downstream));
    }

    public static <T, A, R, F> Collector<T, ?, F> collectingAndThen(Collector<T, A, R> first, Function<R, F> then) {
        return by(elements -> then.apply(elements.collect(first)));
    }

    public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<? super T, ? extends K> key) {
        return groupingBy(key, toList());
    }

    public static <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(
            Function<? super T, ? extends K> key, Collector<? super T, A, D> downstream) {
        return groupingBy(key, HashMap::new, downstream);
    }

    public static <T, K, D, A, M extends Map<K, D>> Collector<T, ?, M> groupingBy(
            Function<? super T, ? extends K> key, Supplier<M> factory, Collector<? super T, A, D> downstream) {
        return by(elements -> {
            // The map holds each group's container first, and its result in the end.
            Map<K, Object> groups = (Map<K, Object>) factory.get();
            elements.forEach(element -> {
                K group = Objects.requireNonNull(key.apply(element), "element cannot be mapped to a null key");
                A container = (A) groups.computeIfAbsent(group, absent -> downstream.supplier().get());
                downstream.accumulator().accept(container, element);
            });
            groups.replaceAll((group, container) -> downstream.finisher().apply((A) container));
            return (M) groups;
        });
    }

    public static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<? super T> test) {
        return partitioningBy(test, toList());
    }

    public static <T, D, A> Collector<T, ?, Map<Boolean, D>> partitioningBy(
            Predicate<? super T> test, Collector<? super T, A, D> downstream) {
        return by(elements -> {
            Map<Boolean, D> parts = elements.collect(groupingBy(test::test, TreeMap::new, downstream));
            parts.computeIfAbsent(false, absent -> Stream.<T>empty().collect(downstream));
            parts.computeIfAbsent(true, absent -> Stream.<T>empty().collect(downstream));
            return parts;
        });
    }

    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends U> value) {
        return by(elements -> elements.collect(HashMap<K, U>::new, (map, element) -> {
            K name = key.apply(element);
            U added = Objects.requireNonNull(value.apply(element));
            U earlier = map.putIfAbsent(name, added);
            if (earlier != null)
                throw new IllegalStateException(
                        "Duplicate key " + name + " (attempted merging values " + earlier + " and " + added + ")");
        }, null));
    }

    public static <T, K, U> Collector<T, ?, Map<K, U>> toMap(
            Function<? super T, ? extends K> key, Function<? super T, ? extends U> value, BinaryOperator<U> merger) {
        return toMap(key, value, merger, HashMap::new);
    }

    public static <T, K, U, M extends Map<K, U>> Collector<T, ?, M> toMap(Function<? super T, ? extends K> key,
            Function<? super T, ? extends U> value, BinaryOperator<U> merger, Supplier<M> factory) {
        return by(elements -> elements.collect(
                factory, (map, element) -> map.merge(key.apply(element), value.apply(element), merger), null));
    }
}
