import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Hash tables iterate in the JDK's order, however they were filled. */
public class HashOrder {
    public static void main(String[] args) throws Exception {
        exercise(new HashMap<>());
        exercise(new HashMap<>(3));
        exercise(new LinkedHashMap<>());
        exercise(new ConcurrentHashMap<>());
        exercise(new Hashtable<>());
        Map<String, Integer> recent = new LinkedHashMap<String, Integer>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
                return size() > 3;
            }
        };
        for (String key : "a b c a d b".split(" ")) recent.put(key, recent.getOrDefault(key, 0) + 1);
        Set<Integer> numbers = new HashSet<>(List.of(100, 17, 33, 1, -5, 64));
        numbers.add(null);
        numbers.remove(17);
        show(recent, numbers, new LinkedHashSet<>(List.of(3, 1, 3, 2)), Map.of("k", 1),
                Set.of(1, 2).equals(new HashSet<>(List.of(2, 1))));
        fails(() -> {
            for (String key : recent.keySet()) recent.remove(key);
        });
        fails(() -> Set.of(1, 1));
        fails(() -> Map.of().clear());
    }

    static void exercise(Map<String, Integer> map) {
        for (String word :
                "the quick brown fox jumps over the lazy dog and the cat naps in a warm sunny spot".split(" "))
            map.merge(word, 1, Integer::sum);
        show(map);
        for (int i = 0; i < 12; i++) {
            map.put("p" + i * 7, i);
            map.computeIfAbsent("c" + i * 5, key -> key.length());
        }
        map.compute("the", (key, count) -> null);
        map.computeIfPresent("fox", (key, count) -> count + 10);
        map.putIfAbsent("dog", 9);
        map.values().removeIf(count -> count == 2);
        map.replaceAll((key, count) -> - count);
        show(map, map.size(), map.hashCode(), map.containsValue(-11), new HashMap<>(map).keySet(),
                map.equals(new TreeMap<>(map)));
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
