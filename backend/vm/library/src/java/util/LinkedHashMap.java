package java.util;

/** A hash map that remembers the order of insertion, or of access. */
public class LinkedHashMap<K, V> extends HashMap<K, V> {
    /** The order is a ring through this node, which holds no entry. */
    private final Linked<K, V> ends = new Linked<>(0, null, null);
    private boolean accessOrder;

    /** An entry that is also in the ring. */
    private static final class Linked<K, V> extends Node<K, V> {
        Linked<K, V> older = this;
        Linked<K, V> newer = this;

        Linked(int hash, K key, V value) {
            super(hash, key, value);
        }
    }

    public LinkedHashMap() {}

    public LinkedHashMap(int capacity) {
        super(capacity);
    }

    public LinkedHashMap(int capacity, float loadFactor) {
        super(capacity, loadFactor);
    }

    public LinkedHashMap(int capacity, float loadFactor, boolean accessOrder) {
        super(capacity, loadFactor);
        this.accessOrder = accessOrder;
    }

    public LinkedHashMap(Map<? extends K, ? extends V> initial) {
        putAll(initial);
    }

    protected boolean removeEldestEntry(Entry<K, V> eldest) {
        return false;
    }

    private Node<K, V> linkNewest(Linked<K, V> node) {
        node.older = ends.older;
        node.newer = ends;
        ends.older.newer = node;
        ends.older = node;
        return node;
    }

    Node<K, V> newNode(int hash, K key, V value) {
        return linkNewest(new Linked<>(hash, key, value));
    }

    void accessed(Node<K, V> node) {
        if (!accessOrder || node == ends.older) return;
        removed(node);
        linkNewest((Linked<K, V>) node);
        modCount++;
    }

    void inserted() {
        if (removeEldestEntry(ends.newer)) remove(ends.newer.key);
    }

    void removed(Node<K, V> node) {
        Linked<K, V> linked = (Linked<K, V>) node;
        linked.older.newer = linked.newer;
        linked.newer.older = linked.older;
    }

    Entry<K, V> entryAfter(Entry<K, V> entry) {
        Linked<K, V> next = (entry == null ? ends : (Linked<K, V>) entry).newer;
        return next == ends ? null : next;
    }

    public void clear() {
        super.clear();
        ends.older = ends;
        ends.newer = ends;
    }

    public Object clone() {
        LinkedHashMap<K, V> copy = new LinkedHashMap<>(this);
        copy.accessOrder = accessOrder;
        return copy;
    }
}
