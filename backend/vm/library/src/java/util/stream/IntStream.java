package java.util.stream;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** A lazy sequence of int values, which is a stream of their boxes underneath. */
public interface IntStream extends BaseStream<Integer, IntStream> {
    static IntStream empty() {
        return new IntPipeline(Stream.empty());
    }

    static IntStream of(int value) {
        return new IntPipeline(Stream.of(value));
    }

    static IntStream of(int... values) {
        return Arrays.stream(values);
    }

    static IntStream range(int start, int end) {
        return iterate(start, value -> value < end, value -> value + 1);
    }

    static IntStream rangeClosed(int first, int last) {
        return first > last ? empty() : concat(range(first, last), of(last));
    }

    static IntStream generate(IntSupplier supplier) {
        return new IntPipeline(Stream.generate(supplier::getAsInt));
    }

    static IntStream iterate(int seed, IntUnaryOperator next) {
        return new IntPipeline(Stream.iterate(seed, next::applyAsInt));
    }

    static IntStream iterate(int seed, IntPredicate goesOn, IntUnaryOperator next) {
        return iterate(seed, next).takeWhile(goesOn);
    }

    static IntStream concat(IntStream first, IntStream second) {
        return new IntPipeline(Stream.concat(first.boxed(), second.boxed()));
    }

    Stream<Integer> boxed();

    default Iterator<Integer> iterator() {
        return boxed().iterator();
    }

    default boolean isParallel() {
        return boxed().isParallel();
    }

    default IntStream sequential() {
        return new IntPipeline(boxed().sequential());
    }

    default IntStream parallel() {
        return new IntPipeline(boxed().parallel());
    }

    default IntStream filter(IntPredicate test) {
        return new IntPipeline(boxed().filter(test::test));
    }

    default IntStream map(IntUnaryOperator mapper) {
        return boxed().mapToInt(mapper::applyAsInt);
    }

    default <U> Stream<U> mapToObj(IntFunction<? extends U> mapper) {
        return boxed().map(mapper::apply);
    }

    default LongStream mapToLong(IntToLongFunction mapper) {
        return boxed().mapToLong(mapper::applyAsLong);
    }

    default DoubleStream mapToDouble(IntToDoubleFunction mapper) {
        return boxed().mapToDouble(mapper::applyAsDouble);
    }

    default LongStream asLongStream() {
        return boxed().mapToLong(value -> value);
    }

    default DoubleStream asDoubleStream() {
        return boxed().mapToDouble(value -> value);
    }

    default IntStream flatMap(IntFunction<? extends IntStream> mapper) {
        return new IntPipeline(boxed().flatMap(value -> mapper.apply(value).boxed()));
    }

    default IntStream peek(IntConsumer action) {
        return new IntPipeline(boxed().peek(action::accept));
    }

    default IntStream distinct() {
        return new IntPipeline(boxed().distinct());
    }

    default IntStream sorted() {
        return new IntPipeline(boxed().sorted());
    }

    default IntStream limit(long count) {
        return new IntPipeline(boxed().limit(count));
    }

    default IntStream skip(long count) {
        return new IntPipeline(boxed().skip(count));
    }

    default IntStream takeWhile(IntPredicate test) {
        return new IntPipeline(boxed().takeWhile(test::test));
    }

    default void forEach(IntConsumer action) {
        boxed().forEach(action::accept);
    }

    default void forEachOrdered(IntConsumer action) {
        boxed().forEachOrdered(action::accept);
    }

    default int[] toArray() {
        List<Integer> boxes = boxed().toList();
        int[] values = new int[boxes.size()];
        for (int i = 0; i < values.length; i++) values[i] = boxes.get(i);
        return values;
    }

    default <R> R collect(Supplier<R> supplier, ObjIntConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return boxed().collect(supplier, accumulator::accept, combiner);
    }

    default int reduce(int identity, IntBinaryOperator accumulator) {
        return boxed().reduce(identity, accumulator::applyAsInt);
    }

    default OptionalInt reduce(IntBinaryOperator accumulator) {
        return boxed().reduce(accumulator::applyAsInt).map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    default IntSummaryStatistics summaryStatistics() {
        return collect(IntSummaryStatistics::new, IntSummaryStatistics::accept, null);
    }

    default int sum() {
        return (int) summaryStatistics().getSum();
    }

    default OptionalInt min() {
        return reduce(Math::min);
    }

    default OptionalInt max() {
        return reduce(Math::max);
    }

    default long count() {
        return boxed().count();
    }

    default OptionalDouble average() {
        IntSummaryStatistics statistics = summaryStatistics();
        return statistics.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(statistics.getAverage());
    }

    default boolean anyMatch(IntPredicate test) {
        return boxed().anyMatch(test::test);
    }

    default boolean allMatch(IntPredicate test) {
        return boxed().allMatch(test::test);
    }

    default boolean noneMatch(IntPredicate test) {
        return !anyMatch(test);
    }

    default OptionalInt findFirst() {
        return limit(1).reduce((first, second) -> first);
    }

    default OptionalInt findAny() {
        return findFirst();
    }
}
