package java.util.stream;

/** The one implementation of LongStream. */
final class LongPipeline implements LongStream {
    private final Stream<Long> boxes;

    LongPipeline(Stream<Long> boxes) {
        this.boxes = boxes;
    }

    public Stream<Long> boxed() {
        return boxes;
    }
}
