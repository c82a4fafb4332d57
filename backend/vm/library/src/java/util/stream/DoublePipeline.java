package java.util.stream;

/** The one implementation of DoubleStream. */
final class DoublePipeline implements DoubleStream {
    private final Stream<Double> boxes;

    DoublePipeline(Stream<Double> boxes) {
        this.boxes = boxes;
    }

    public Stream<Double> boxed() {
        return boxes;
    }
}
