package java.util.stream;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/** A lazy sequence of long values, which is a stream of their boxes underneath. */
public interface LongStream extends BaseStream<Long, LongStream> {
    static LongStream empty() {
        return new LongPipeline(Stream.empty());
    }

    static LongStream of(long value) {
        return new LongPipeline(Stream.of(value));
    }

    static LongStream of(long... values) {
        return Arrays.stream(values);
    }

    static LongStream range(long start, long end) {
        return iterate(start, value -> value < end, value -> value + 1);
    }

    static LongStream rangeClosed(long first, long last) {
        return first > last ? empty() : concat(range(first, last), of(last));
    }

    static LongStream generate(LongSupplier supplier) {
        return new LongPipeline(Stream.generate(supplier::getAsLong));
    }

    static LongStream iterate(long seed, LongUnaryOperator next) {
        return new LongPipeline(Stream.iterate(seed, next::applyAsLong));
    }

    static LongStream iterate(long seed, LongPredicate goesOn, LongUnaryOperator next) {
        return iterate(seed, next).takeWhile(goesOn);
    }

    static LongStream concat(LongStream first, LongStream second) {
        return new LongPipeline(Stream.concat(first.boxed(), second.boxed()));
    }

    Stream<Long> boxed();

    default Iterator<Long> iterator() {
        return boxed().iterator();
    }

    default boolean isParallel() {
        return boxed().isParallel();
    }

    default LongStream sequential() {
        return new LongPipeline(boxed().sequential());
    }

    default LongStream parallel() {
        return new LongPipeline(boxed().parallel());
    }

    default LongStream filter(LongPredicate test) {
        return new LongPipeline(boxed().filter(test::test));
    }

    default LongStream map(LongUnaryOperator mapper) {
        return boxed().mapToLong(mapper::applyAsLong);
    }

    default <U> Stream<U> mapToObj(LongFunction<? extends U> mapper) {
        return boxed().map(mapper::apply);
    }

    default IntStream mapToInt(LongToIntFunction mapper) {
        return boxed().mapToInt(mapper::applyAsInt);
    }

    default DoubleStream mapToDouble(LongToDoubleFunction mapper) {
        return boxed().mapToDouble(mapper::applyAsDouble);
    }

    default DoubleStream asDoubleStream() {
        return boxed().mapToDouble(value -> value);
    }

    default LongStream flatMap(LongFunction<? extends LongStream> mapper) {
        return new LongPipeline(boxed().flatMap(value -> mapper.apply(value).boxed()));
    }

    default LongStream peek(LongConsumer action) {
        return new LongPipeline(boxed().peek(action::accept));
    }

    default LongStream distinct() {
        return new LongPipeline(boxed().distinct());
    }

    default LongStream sorted() {
        return new LongPipeline(boxed().sorted());
    }

    default LongStream limit(long count) {
        return new LongPipeline(boxed().limit(count));
    }

    default LongStream skip(long count) {
        return new LongPipeline(boxed().skip(count));
    }

    default LongStream takeWhile(LongPredicate test) {
        return new LongPipeline(boxed().takeWhile(test::test));
    }

    default void forEach(LongConsumer action) {
        boxed().forEach(action::accept);
    }

    default void forEachOrdered(LongConsumer action) {
        boxed().forEachOrdered(action::accept);
    }

    default long[] toArray() {
        List<Long> boxes = boxed().toList();
        long[] values = new long[boxes.size()];
        for (int i = 0; i < values.length; i++) values[i] = boxes.get(i);
        return values;
    }

    default <R> R collect(Supplier<R> supplier, ObjLongConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return boxed().collect(supplier, accumulator::accept, combiner);
    }

    default long reduce(long identity, LongBinaryOperator accumulator) {
        return boxed().reduce(identity, accumulator::applyAsLong);
    }

    default OptionalLong reduce(LongBinaryOperator accumulator) {
        return boxed().reduce(accumulator::applyAsLong).map(OptionalLong::of).orElse(OptionalLong.empty());
    }

    default LongSummaryStatistics summaryStatistics() {
        return collect(LongSummaryStatistics::new, LongSummaryStatistics::accept, null);
    }

    default long sum() {
        return summaryStatistics().getSum();
    }

    default OptionalLong min() {
        return reduce(Math::min);
    }

    default OptionalLong max() {
        return reduce(Math::max);
    }

    default long count() {
        return boxed().count();
    }

    default OptionalDouble average() {
        LongSummaryStatistics statistics = summaryStatistics();
        return statistics.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(statistics.getAverage());
    }

    default boolean anyMatch(LongPredicate test) {
        return boxed().anyMatch(test::test);
    }

    default boolean allMatch(LongPredicate test) {
        return boxed().allMatch(test::test);
    }

    default boolean noneMatch(LongPredicate test) {
        return !anyMatch(test);
    }

    default OptionalLong findFirst() {
        return limit(1).reduce((first, second) -> first);
    }

    default OptionalLong findAny() {
        return findFirst();
    }
}
