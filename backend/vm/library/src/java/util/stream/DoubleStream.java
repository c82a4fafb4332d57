package java.util.stream;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;

/** A lazy sequence of double values, which is a stream of their boxes underneath. */
public interface DoubleStream extends BaseStream<Double, DoubleStream> {
    static DoubleStream empty() {
        return new DoublePipeline(Stream.empty());
    }

    static DoubleStream of(double value) {
        return new DoublePipeline(Stream.of(value));
    }

    static DoubleStream of(double... values) {
        return Arrays.stream(values);
    }

    static DoubleStream generate(DoubleSupplier supplier) {
        return new DoublePipeline(Stream.generate(supplier::getAsDouble));
    }

    static DoubleStream iterate(double seed, DoubleUnaryOperator next) {
        return new DoublePipeline(Stream.iterate(seed, next::applyAsDouble));
    }

    static DoubleStream iterate(double seed, DoublePredicate goesOn, DoubleUnaryOperator next) {
        return iterate(seed, next).takeWhile(goesOn);
    }

    static DoubleStream concat(DoubleStream first, DoubleStream second) {
        return new DoublePipeline(Stream.concat(first.boxed(), second.boxed()));
    }

    Stream<Double> boxed();

    default Iterator<Double> iterator() {
        return boxed().iterator();
    }

    default boolean isParallel() {
        return boxed().isParallel();
    }

    default DoubleStream sequential() {
        return new DoublePipeline(boxed().sequential());
    }

    default DoubleStream parallel() {
        return new DoublePipeline(boxed().parallel());
    }

    default DoubleStream filter(DoublePredicate test) {
        return new DoublePipeline(boxed().filter(test::test));
    }

    default DoubleStream map(DoubleUnaryOperator mapper) {
        return boxed().mapToDouble(mapper::applyAsDouble);
    }

    default <U> Stream<U> mapToObj(DoubleFunction<? extends U> mapper) {
        return boxed().map(mapper::apply);
    }

    default IntStream mapToInt(DoubleToIntFunction mapper) {
        return boxed().mapToInt(mapper::applyAsInt);
    }

    default LongStream mapToLong(DoubleToLongFunction mapper) {
        return boxed().mapToLong(mapper::applyAsLong);
    }

    default DoubleStream flatMap(DoubleFunction<? extends DoubleStream> mapper) {
        return new DoublePipeline(boxed().flatMap(value -> mapper.apply(value).boxed()));
    }

    default DoubleStream peek(DoubleConsumer action) {
        return new DoublePipeline(boxed().peek(action::accept));
    }

    default DoubleStream distinct() {
        return new DoublePipeline(boxed().distinct());
    }

    default DoubleStream sorted() {
        return new DoublePipeline(boxed().sorted());
    }

    default DoubleStream limit(long count) {
        return new DoublePipeline(boxed().limit(count));
    }

    default DoubleStream skip(long count) {
        return new DoublePipeline(boxed().skip(count));
    }

    default DoubleStream takeWhile(DoublePredicate test) {
        return new DoublePipeline(boxed().takeWhile(test::test));
    }

    default void forEach(DoubleConsumer action) {
        boxed().forEach(action::accept);
    }

    default void forEachOrdered(DoubleConsumer action) {
        boxed().forEachOrdered(action::accept);
    }

    default double[] toArray() {
        List<Double> boxes = boxed().toList();
        double[] values = new double[boxes.size()];
        for (int i = 0; i < values.length; i++) values[i] = boxes.get(i);
        return values;
    }

    default <R> R collect(Supplier<R> supplier, ObjDoubleConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        return boxed().collect(supplier, accumulator::accept, combiner);
    }

    default double reduce(double identity, DoubleBinaryOperator accumulator) {
        return boxed().reduce(identity, accumulator::applyAsDouble);
    }

    default OptionalDouble reduce(DoubleBinaryOperator accumulator) {
        return boxed().reduce(accumulator::applyAsDouble).map(OptionalDouble::of).orElse(OptionalDouble.empty());
    }

    default DoubleSummaryStatistics summaryStatistics() {
        return collect(DoubleSummaryStatistics::new, DoubleSummaryStatistics::accept, null);
    }

    default double sum() {
        return summaryStatistics().getSum();
    }

    default OptionalDouble min() {
        return reduce(Math::min);
    }

    default OptionalDouble max() {
        return reduce(Math::max);
    }

    default long count() {
        return boxed().count();
    }

    default OptionalDouble average() {
        DoubleSummaryStatistics statistics = summaryStatistics();
        return statistics.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(statistics.getAverage());
    }

    default boolean anyMatch(DoublePredicate test) {
        return boxed().anyMatch(test::test);
    }

    default boolean allMatch(DoublePredicate test) {
        return boxed().allMatch(test::test);
    }

    default boolean noneMatch(DoublePredicate test) {
        return !anyMatch(test);
    }

    default OptionalDouble findFirst() {
        return limit(1).reduce((first, second) -> first);
    }

    default OptionalDouble findAny() {
        return findFirst();
    }
}
