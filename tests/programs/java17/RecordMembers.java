import java.util.List;
import java.util.StringJoiner;

/** The members that records are given, and sealed types. */
public class RecordMembers {
    sealed interface Shape permits Circle, Square {}

    record Circle(double radius) implements Shape {}

    record Square(int side) implements Shape {
        Square {
            if (side < 0) throw new IllegalArgumentException("negative");
        }
    }

    record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    record Pair<A, B>(A first, B second) {}

    record Nothing() {}

    public static void main(String[] args) throws Exception {
        Everything all = new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, 1.5f, Double.NaN, null);
        show(all, all.hashCode(),
                all.equals(new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, 1.5f, Double.NaN, null)),
                all.equals(null));
        show(new Nothing(), new Nothing().hashCode(), new Pair<>("a", new Square(2)),
                new Pair<>("a", 1).equals(new Pair<>("a", 1)), new Circle(0.0).equals(new Circle(-0.0)));
        for (Shape shape : List.of(new Circle(1), new Square(3)))
            show(shape instanceof Square square ? square.side() : -1, shape instanceof Record);
        fails(() -> new Square(-1));
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
