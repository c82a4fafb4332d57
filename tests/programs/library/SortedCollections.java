import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** Trees, their views, and enum collections. */
public class SortedCollections {
    enum Day { MON, TUE, WED, THU }

    public static void main(String[] args) throws Exception {
        TreeMap<Integer, String> map = new TreeMap<>();
        Random random = new Random(1);
        for (int i = 0; i < 150; i++) {
            int key = random.nextInt(40);
            if (i % 3 == 2) {
                map.remove(key);
            } else {
                map.put(key, "v" + i);
            }
        }
        show(map, map.firstKey(), map.lastEntry());
        for (int key = -1; key < 45; key += 9)
            show(map.lowerKey(key), map.floorKey(key), map.ceilingKey(key), map.higherKey(key));
        NavigableMap<Integer, String> middle = map.subMap(10, true, 30, false).descendingMap();
        show(middle.keySet(), middle.headMap(20), middle.tailMap(20, false).size(), middle.ceilingKey(99),
                middle.floorKey(0), middle.pollFirstEntry());
        middle.clear();
        show(map.descendingKeySet());
        fails(() -> middle.put(50, "far"));
        fails(() -> new TreeSet<String>().first());
        TreeSet<String> words =
                new TreeSet<>(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        Collections.addAll(words, "pear", "fig", "plum", "apple", "fig");
        show(words.toString(), words.headSet("pear").toString(), words.pollLast(), words.descendingSet());
        Map<Day, Integer> hours = new EnumMap<>(Day.class);
        hours.put(Day.WED, 3);
        hours.put(Day.MON, 1);
        show(hours, hours.get(Day.TUE), EnumSet.complementOf(EnumSet.of(Day.TUE)), EnumSet.range(Day.TUE, Day.WED),
                Day.valueOf("THU").compareTo(Day.MON));
        fails(() -> Day.valueOf("FRI"));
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
