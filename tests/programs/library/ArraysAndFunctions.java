import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;

/** Arrays, Objects, Optional and the function types. */
public class ArraysAndFunctions {
    public static void main(String[] args) throws Exception {
        int[] numbers = {5, -1, 9, 3, 3, 0, 7};
        Arrays.sort(numbers);
        show(Arrays.toString(numbers), Arrays.binarySearch(numbers, 7), Arrays.binarySearch(numbers, 4),
                Arrays.hashCode(numbers), Arrays.toString(Arrays.copyOfRange(numbers, 5, 9)),
                Arrays.equals(numbers, numbers.clone()));
        double[] reals = {1, Double.NaN, 0.0, -0.0};
        Arrays.sort(reals);
        int[][] grid = new int[2][2];
        Arrays.fill(grid[0], 4);
        Arrays.setAll(grid[1], i -> i + 1);
        show(Arrays.toString(reals), Arrays.deepToString(grid), Arrays.deepHashCode(grid),
                Arrays.deepEquals(grid, new int[][] {{4, 4}, {1, 2}}));
        String[] words = {"pear", "Fig", "plum", "kiwi", "apple"};
        Arrays.sort(words, Comparator.comparingInt(String::length));
        show(Arrays.toString(words));
        String[] longer = Arrays.copyOf(words, 6);
        Arrays.sort(longer, Comparator.nullsFirst(Comparator.<String>naturalOrder()));
        show(Arrays.toString(longer), Objects.hash(1, "a", null), Objects.requireNonNullElse(null, "else"));
        Function<Integer, Integer> twice = n -> n * 2;
        Predicate<String> empty = text -> text.isEmpty();
        show(twice.andThen(n -> n + 1).apply(5), twice.compose((Integer n) -> n + 1).apply(5),
                empty.negate().and(text -> text.length() > 1).test("ab"),
                BinaryOperator.<Integer>maxBy(Comparator.naturalOrder()).apply(1, 2));
        show(Optional.of(4).map(twice), Optional.of(4).filter(n -> n > 5), Optional.empty().orElse("other"));
        fails(() -> Optional.empty().get());
        fails(() -> Objects.requireNonNull(null, "name"));
        fails(() -> Arrays.fill(numbers, 3, 1, 0));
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
