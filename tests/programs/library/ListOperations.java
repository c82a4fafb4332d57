import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.StringJoiner;
import java.util.Vector;

/** Lists, their views and their iterators. */
public class ListOperations {
    public static void main(String[] args) throws Exception {
        exercise(new ArrayList<>());
        exercise(new LinkedList<>());
        exercise(new Vector<>());
        exercise(Collections.synchronizedList(new ArrayList<>()));
        fails(() -> new ArrayList<String>().get(0));
        fails(() -> new LinkedList<String>().get(0));
        fails(() -> List.of(1).add(2));
        fails(() -> Arrays.asList(1).remove(0));
        fails(() -> new ArrayList<String>().iterator().next());
        show(List.of(), List.of(1, 2, 3), Collections.nCopies(2, "x"), List.copyOf(Collections.singleton(4)));
    }

    static void exercise(List<Integer> list) {
        for (int i = 0; i < 12; i++) list.add(i * 7 % 12);
        list.add(3, 99);
        list.remove(0);
        list.remove(Integer.valueOf(9));
        list.addAll(1, List.of(5, 5));
        show(list, list.indexOf(5), list.lastIndexOf(5), list.hashCode(), list.equals(new ArrayList<>(list)));
        list.subList(2, 5).clear();
        list.removeIf(n -> n % 4 == 0);
        list.replaceAll(n -> n * 2);
        list.sort(Comparator.reverseOrder());
        show(list, Collections.max(list), Collections.frequency(list, 10));
        for (ListIterator<Integer> cursor = list.listIterator(list.size()); cursor.hasPrevious();) {
            int value = cursor.previous();
            if (value == 10) {
                cursor.remove();
            } else {
                cursor.set(value + 1);
            }
        }
        Collections.rotate(list, 2);
        Collections.reverse(list);
        show(Arrays.toString(list.toArray(new Integer[0])));
        fails(() -> {
            for (Integer value : list) list.add(value);
        });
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
