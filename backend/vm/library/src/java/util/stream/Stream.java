package java.util.stream;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** A lazy sequence of objects. */
public interface Stream<T> extends BaseStream<T, Stream<T>> {
    static <T> Stream<T> empty() {
        return Pipeline.over(Collections.<T>emptyList());
    }

    static <T> Stream<T> of(T element) {
        return Pipeline.over(Collections.singletonList(element));
    }

    static <T> Stream<T> of(T... elements) {
        return Pipeline.over(Arrays.asList(elements));
    }

    static <T> Stream<T> ofNullable(T element) {
        return element == null ? empty() : of(element);
    }

    static <T> Stream<T> generate(Supplier<? extends T> supplier) {
        Source<T> source = sink -> {
            sink.accept(supplier.get());
            return true;
        };
        return new Pipeline<>(source, false);
    }

    static <T> Stream<T> iterate(T seed, UnaryOperator<T> next) {
        ArrayList<T> last = new ArrayList<>(1);
        return generate(() -> {
            last.add(last.isEmpty() ? seed : next.apply(last.remove(0)));
            return last.get(0);
        });
    }

    static <T> Stream<T> iterate(T seed, Predicate<? super T> goesOn, UnaryOperator<T> next) {
        return iterate(seed, next).takeWhile(goesOn);
    }

    static <T> Stream<T> concat(Stream<? extends T> first, Stream<? extends T> second) {
        return Stream.<Stream<? extends T>>of(first, second).flatMap(part -> part);
    }

    default Stream<T> filter(Predicate<? super T> test) {
        return Pipeline.<T, T>chain(this, (element, sink) -> {
            if (test.test(element)) sink.accept(element);
            return true;
        });
    }

    default <R> Stream<R> map(Function<? super T, ? extends R> mapper) {
        return Pipeline.<T, R>chain(this, (element, sink) -> {
            sink.accept(mapper.apply(element));
            return true;
        });
    }

    default IntStream mapToInt(ToIntFunction<? super T> mapper) {
        return new IntPipeline(map(mapper::applyAsInt));
    }

    default LongStream mapToLong(ToLongFunction<? super T> mapper) {
        return new LongPipeline(map(mapper::applyAsLong));
    }

    default DoubleStream mapToDouble(ToDoubleFunction<? super T> mapper) {
        return new DoublePipeline(map(mapper::applyAsDouble));
    }

    default <R> Stream<R> flatMap(Function<? super T, ? extends Stream<? extends R>> mapper) {
        Iterator<T> outer = iterator();
        Source<R> source = new Source<R>() {
            private Source<? extends R> inner;

            public boolean advance(Consumer<? super R> sink) {
                if (inner != null) {
                    if (!inner.advance(sink)) inner = null;
                    return true;
                }
                if (!outer.hasNext()) return false;
                Stream<? extends R> next = mapper.apply(outer.next());
                if (next != null) inner = Pipeline.take(next);
                return true;
            }
        };
        return new Pipeline<>(source, isParallel());
    }

    default IntStream flatMapToInt(Function<? super T, ? extends IntStream> mapper) {
        return new IntPipeline(flatMap(element -> mapper.apply(element).boxed()));
    }

    default Stream<T> peek(Consumer<? super T> action) {
        return filter(element -> {
            action.accept(element);
            return true;
        });
    }

    default Stream<T> distinct() {
        return filter(new HashSet<T>()::add);
    }

    default Stream<T> sorted() {
        return sorted(null);
    }

    default Stream<T> sorted(Comparator<? super T> order) {
        Iterator<T> unsorted = iterator();
        Source<T> source = Source.of(() -> {
            List<T> elements = new ArrayList<>();
            while (unsorted.hasNext()) elements.add(unsorted.next());
            elements.sort(order);
            return elements.iterator();
        });
        return new Pipeline<>(source, isParallel());
    }

    default Stream<T> limit(long count) {
        if (count < 0) throw new IllegalArgumentException(Long.toString(count));
        if (count == 0) return empty();
        long[] left = {count};
        return Pipeline.<T, T>chain(this, (element, sink) -> {
            sink.accept(element);
            return --left[0] > 0;
        });
    }

    default Stream<T> skip(long count) {
        if (count < 0) throw new IllegalArgumentException(Long.toString(count));
        long[] left = {count};
        return filter(element -> left[0]-- <= 0);
    }

    default Stream<T> takeWhile(Predicate<? super T> test) {
        return Pipeline.<T, T>chain(this, (element, sink) -> {
            if (!test.test(element)) return false;
            sink.accept(element);
            return true;
        });
    }

    default Stream<T> dropWhile(Predicate<? super T> test) {
        boolean[] passing = {false};
        return filter(element -> passing[0] = passing[0] || !test.test(element));
    }

    void forEach(Consumer<? super T> action);

    default void forEachOrdered(Consumer<? super T> action) {
        Source<T> source = Pipeline.take(this);
        while (source.advance(action)) {}
    }

    default <R> R collect(Supplier<R> supplier, BiConsumer<R, ? super T> accumulator, BiConsumer<R, R> combiner) {
        R container = supplier.get();
        forEachOrdered(element -> accumulator.accept(container, element));
        return container;
    }

    default <R, A> R collect(Collector<? super T, A, R> collector) {
        return collector.finisher().apply(collect(collector.supplier(), collector.accumulator(), null));
    }

    default List<T> toList() {
        return Collections.unmodifiableList(collect(Collectors.<T>toList()));
    }

    default Object[] toArray() {
        return toList().toArray();
    }

    default <A> A[] toArray(IntFunction<A[]> allocator) {
        List<T> elements = toList();
        return elements.toArray(allocator.apply(elements.size()));
    }

    default <U> U reduce(U identity, BiFunction<U, ? super T, U> accumulator, BinaryOperator<U> combiner) {
        U result = identity;
        for (Iterator<T> cursor = iterator(); cursor.hasNext();) result = accumulator.apply(result, cursor.next());
        return result;
    }

    default T reduce(T identity, BinaryOperator<T> accumulator) {
        return reduce(identity, accumulator, accumulator);
    }

    default Optional<T> reduce(BinaryOperator<T> accumulator) {
        Iterator<T> cursor = iterator();
        if (!cursor.hasNext()) return Optional.empty();
        T result = cursor.next();
        while (cursor.hasNext()) result = accumulator.apply(result, cursor.next());
        return Optional.of(result);
    }

    default Optional<T> min(Comparator<? super T> order) {
        return reduce((a, b) -> order.compare(a, b) <= 0 ? a : b);
    }

    default Optional<T> max(Comparator<? super T> order) {
        return reduce((a, b) -> order.compare(a, b) >= 0 ? a : b);
    }

    default long count() {
        return mapToLong(element -> 1).sum();
    }

    default boolean anyMatch(Predicate<? super T> test) {
        return filter(test).iterator().hasNext();
    }

    default boolean allMatch(Predicate<? super T> test) {
        return !anyMatch(element -> !test.test(element));
    }

    default boolean noneMatch(Predicate<? super T> test) {
        return !anyMatch(test);
    }

    default Optional<T> findFirst() {
        return limit(1).reduce((first, second) -> first);
    }

    default Optional<T> findAny() {
        return findFirst();
    }
}
