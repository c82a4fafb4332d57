package java.util.stream;

/** The one implementation of IntStream. */
final class IntPipeline implements IntStream {
    private final Stream<Integer> boxes;

    IntPipeline(Stream<Integer> boxes) {
        this.boxes = boxes;
    }

    public Stream<Integer> boxed() {
        return boxes;
    }
}
