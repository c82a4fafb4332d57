package java.util.stream;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** The one implementation of Stream: a source that can be used once. */
public final class Pipeline<T> implements Stream<T> {
    private Source<T> source;
    private boolean parallel;

    Pipeline(Source<T> source, boolean parallel) {
        this.source = source;
        this.parallel = parallel;
    }

    public static <T> Stream<T> over(Iterable<? extends T> elements) {
        return new Pipeline<>(Source.of(elements), false);
    }

    static <T> Source<T> take(Stream<T> stream) {
        Pipeline<T> pipeline = (Pipeline<T>) stream;
        Source<T> source = pipeline.source;
        if (source == null) throw new IllegalStateException("stream has already been operated upon or closed");
        pipeline.source = null;
        return source;
    }

    /** The stream of what `step` passes on. A step returns false to end the stream. */
    static <T, R> Stream<R> chain(Stream<T> stream, BiPredicate<T, Consumer<? super R>> step) {
        Source<T> source = take(stream);
        boolean[] open = {true};
        Source<R> next = sink -> source.advance(element -> open[0] = step.test(element, sink)) && open[0];
        return new Pipeline<>(next, stream.isParallel());
    }

    public Iterator<T> iterator() {
        return take(this).iterator();
    }

    public boolean isParallel() {
        return parallel;
    }

    public Stream<T> sequential() {
        parallel = false;
        return this;
    }

    public Stream<T> parallel() {
        parallel = true;
        return this;
    }

    /** In parallel, half goes to the common pool, so that an action which is not thread-safe does race. */
    public void forEach(Consumer<? super T> action) {
        if (!parallel) {
            forEachOrdered(action);
            return;
        }
        List<T> elements = toList();
        int half = elements.size() / 2;
        ForkJoinTask<?> first = ForkJoinTask.adapt(() -> elements.subList(0, half).forEach(action)).fork();
        elements.subList(half, elements.size()).forEach(action);
        first.join();
    }
}
