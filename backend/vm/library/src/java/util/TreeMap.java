package java.util;

import java.io.Serializable;

/** A sorted map. Its views are TreeMaps too: the same tree with bounds and a direction. */
public class TreeMap<K, V> extends NodeMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {
    private final BalancedTree<K, V> tree;
    /** In the tree's order; null where the map is unbounded. */
    private final Bound<K> low;
    private final Bound<K> high;
    private final boolean descending;

    /** One end of a view. */
    private static final class Bound<K> {
        final K key;
        final boolean inclusive;

        Bound(K key, boolean inclusive) {
            this.key = key;
            this.inclusive = inclusive;
        }
    }

    private TreeMap(BalancedTree<K, V> tree, Bound<K> low, Bound<K> high, boolean descending) {
        this.tree = tree;
        this.low = low;
        this.high = high;
        this.descending = descending;
    }

    public TreeMap() {
        this((Comparator<K>) null);
    }

    public TreeMap(Comparator<? super K> comparator) {
        this(new BalancedTree<K, V>(comparator), null, null, false);
    }

    public TreeMap(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    public TreeMap(SortedMap<K, ? extends V> initial) {
        this(initial.comparator());
        putAll(initial);
    }

    private boolean tooLow(K key) {
        return low != null && tree.compare(key, low.key) < (low.inclusive ? 0 : 1);
    }

    private boolean tooHigh(K key) {
        return high != null && tree.compare(key, high.key) > (high.inclusive ? 0 : -1);
    }

    private boolean inRange(K key) {
        return !tooLow(key) && !tooHigh(key);
    }

    private Entry<K, V> ifInRange(Entry<K, V> entry) {
        return entry != null && inRange(entry.getKey()) ? entry : null;
    }

    private Entry<K, V> end(boolean first) {
        boolean lowest = first != descending;
        Bound<K> bound = lowest ? low : high;
        return ifInRange(bound == null ? tree.extreme(lowest) : tree.nearest(bound.key, lowest, bound.inclusive));
    }

    private Entry<K, V> neighbour(K key, boolean after, boolean inclusive) {
        boolean above = after != descending;
        if (above ? tooLow(key) : tooHigh(key)) return end(after);
        return ifInRange(tree.nearest(key, above, inclusive));
    }

    private Entry<K, V> snapshot(Entry<K, V> entry) {
        return entry == null ? null : new SimpleImmutableEntry<K, V>(entry);
    }

    private K keyOf(Entry<K, V> entry) {
        return entry == null ? null : entry.getKey();
    }

    final BalancedTree.Node<K, V> findEntry(Object key) {
        return inRange((K) key) ? tree.find((K) key) : null;
    }

    final Entry<K, V> entryAfter(Entry<K, V> entry) {
        return entry == null ? end(true) : neighbour(entry.getKey(), true, false);
    }

    final int version() {
        return tree.modCount;
    }

    public int size() {
        if (low == null && high == null) return tree.size;
        int count = 0;
        for (Entry<K, V> entry = end(true); entry != null; entry = entryAfter(entry)) count++;
        return count;
    }

    public V put(K key, V value) {
        if (!inRange(key)) throw new IllegalArgumentException("key out of range");
        Entry<K, V> entry = tree.find(key);
        if (entry != null) return entry.setValue(value);
        tree.insert(key, value);
        return null;
    }

    public V remove(Object key) {
        BalancedTree.Node<K, V> node = findEntry(key);
        if (node == null) return null;
        tree.delete(node);
        return node.value;
    }

    public Comparator<? super K> comparator() {
        return descending ? Collections.reverseOrder(tree.comparator) : tree.comparator;
    }

    public Entry<K, V> firstEntry() {
        return snapshot(end(true));
    }

    public K firstKey() {
        Entry<K, V> entry = end(true);
        if (entry == null) throw new NoSuchElementException();
        return entry.getKey();
    }

    public Entry<K, V> pollFirstEntry() {
        Entry<K, V> entry = firstEntry();
        if (entry != null) remove(entry.getKey());
        return entry;
    }

    public Entry<K, V> lastEntry() {
        return snapshot(end(false));
    }

    public K lastKey() {
        Entry<K, V> entry = end(false);
        if (entry == null) throw new NoSuchElementException();
        return entry.getKey();
    }

    public Entry<K, V> pollLastEntry() {
        Entry<K, V> entry = lastEntry();
        if (entry != null) remove(entry.getKey());
        return entry;
    }

    public Entry<K, V> lowerEntry(K key) {
        return snapshot(neighbour(key, false, false));
    }

    public K lowerKey(K key) {
        return keyOf(neighbour(key, false, false));
    }

    public Entry<K, V> floorEntry(K key) {
        return snapshot(neighbour(key, false, true));
    }

    public K floorKey(K key) {
        return keyOf(neighbour(key, false, true));
    }

    public Entry<K, V> ceilingEntry(K key) {
        return snapshot(neighbour(key, true, true));
    }

    public K ceilingKey(K key) {
        return keyOf(neighbour(key, true, true));
    }

    public Entry<K, V> higherEntry(K key) {
        return snapshot(neighbour(key, true, false));
    }

    public K higherKey(K key) {
        return keyOf(neighbour(key, true, false));
    }

    public Set<K> keySet() {
        return navigableKeySet();
    }

    public NavigableSet<K> navigableKeySet() {
        return new TreeSet<K>((NavigableMap<K, Object>) this, null);
    }

    public NavigableSet<K> descendingKeySet() {
        return descendingMap().navigableKeySet();
    }

    public NavigableMap<K, V> descendingMap() {
        return new TreeMap<>(tree, low, high, !descending);
    }

    public NavigableMap<K, V> subMap(K from, boolean fromInclusive, K to, boolean toInclusive) {
        if ((descending ? tree.compare(to, from) : tree.compare(from, to)) > 0)
            throw new IllegalArgumentException("fromKey > toKey");
        return view(bound(from, fromInclusive, "fromKey"), bound(to, toInclusive, "toKey"));
    }

    public NavigableMap<K, V> headMap(K to, boolean inclusive) {
        return view(descending ? high : low, bound(to, inclusive, "toKey"));
    }

    public NavigableMap<K, V> tailMap(K from, boolean inclusive) {
        return view(bound(from, inclusive, "fromKey"), descending ? low : high);
    }

    public SortedMap<K, V> subMap(K from, K to) {
        return subMap(from, true, to, false);
    }

    public SortedMap<K, V> headMap(K to) {
        return headMap(to, false);
    }

    public SortedMap<K, V> tailMap(K from) {
        return tailMap(from, true);
    }

    private Bound<K> bound(K key, boolean inclusive, String role) {
        boolean onEdge =
                (low != null && tree.compare(key, low.key) == 0) || (high != null && tree.compare(key, high.key) == 0);
        if (!inRange(key) && (inclusive || !onEdge)) throw new IllegalArgumentException(role + " out of range");
        return new Bound<>(key, inclusive);
    }

    private NavigableMap<K, V> view(Bound<K> from, Bound<K> to) {
        return descending ? new TreeMap<>(tree, to, from, true) : new TreeMap<>(tree, from, to, false);
    }

    public Object clone() {
        return new TreeMap<K, V>(this);
    }
}
