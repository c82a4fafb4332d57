package java.util;

import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A chained hash table. It is sized and ordered as the JDK's is, because programs print it. */
public class HashMap<K, V> extends NodeMap<K, V> implements Map<K, V>, Cloneable, Serializable {
    private static final int DEFAULT_CAPACITY = 16;
    private static final int MAX_CAPACITY = 1 << 30;
    private static final float DEFAULT_LOAD_FACTOR = 0.75f;
    /** A table smaller than SMALL_TABLE also grows when a chain gets longer than this. */
    private static final int LONG_CHAIN = 8;
    private static final int SMALL_TABLE = 64;

    private final float loadFactor;
    private int initialCapacity;
    /** Null until the first insertion. */
    private Node<K, V>[] table;
    private int size;
    int modCount;

    /** An entry in a chain. */
    static class Node<K, V> extends BasicEntry<K, V> {
        final int hash;
        Node<K, V> next;

        Node(int hash, K key, V value) {
            super(key, value);
            this.hash = hash;
        }
    }

    public HashMap() {
        loadFactor = DEFAULT_LOAD_FACTOR;
    }

    public HashMap(int capacity) {
        this(capacity, DEFAULT_LOAD_FACTOR);
    }

    public HashMap(int capacity, float loadFactor) {
        if (capacity < 0) throw new IllegalArgumentException("Illegal initial capacity: " + capacity);
        if (!(loadFactor > 0)) throw new IllegalArgumentException("Illegal load factor: " + loadFactor);
        this.loadFactor = loadFactor;
        reserve(capacity);
    }

    public HashMap(Map<? extends K, ? extends V> initial) {
        this();
        copyFrom(initial);
    }

    private void reserve(int capacity) {
        if (initialCapacity == 0) initialCapacity = 1;
        while (initialCapacity < capacity && initialCapacity < MAX_CAPACITY) initialCapacity *= 2;
    }

    private static int hash(Object key) {
        int code = key == null ? 0 : key.hashCode();
        return code ^ (code >>> 16);
    }

    public int size() {
        return size;
    }

    final int version() {
        return modCount;
    }

    final Node<K, V> findEntry(Object key) {
        if (table == null) return null;
        int hash = hash(key);
        for (Node<K, V> node = table[hash & (table.length - 1)]; node != null; node = node.next) {
            if (node.hash == hash && (node.key == key || (key != null && key.equals(node.key)))) return node;
        }
        return null;
    }

    Entry<K, V> entryAfter(Entry<K, V> entry) {
        Node<K, V> node = (Node<K, V>) entry;
        if (table == null) return null;
        if (node != null && node.next != null) return node.next;
        for (int i = node == null ? 0 : (node.hash & (table.length - 1)) + 1; i < table.length; i++) {
            if (table[i] != null) return table[i];
        }
        return null;
    }

    public V get(Object key) {
        Node<K, V> node = findEntry(key);
        if (node == null) return null;
        accessed(node);
        return node.value;
    }

    public V put(K key, V value) {
        return store(key, value);
    }

    private V store(K key, V value) {
        Node<K, V> node = findEntry(key);
        if (node != null) {
            accessed(node);
            return node.setValue(value);
        }
        if (table == null) table = new Node[initialCapacity == 0 ? DEFAULT_CAPACITY : initialCapacity];
        int chainLength = append(table, newNode(hash(key), key, value));
        if (chainLength > LONG_CHAIN && table.length < SMALL_TABLE) grow();
        modCount++;
        size++;
        if (size > threshold()) grow();
        inserted();
        return null;
    }

    private int threshold() {
        return (int) (table.length * loadFactor);
    }

    private static <K, V> int append(Node<K, V>[] table, Node<K, V> node) {
        int index = node.hash & (table.length - 1);
        Node<K, V> last = table[index];
        if (last == null) {
            table[index] = node;
            return 1;
        }
        int length = 2;
        for (; last.next != null; last = last.next) length++;
        last.next = node;
        return length;
    }

    private void grow() {
        Node<K, V>[] larger = new Node[table.length * 2];
        for (Node<K, V> node : table) {
            while (node != null) {
                Node<K, V> rest = node.next;
                node.next = null;
                append(larger, node);
                node = rest;
            }
        }
        table = larger;
    }

    /** The computing methods differ from put: they grow the table first, and insert at the head of the chain. */
    private void growBeforeComputing() {
        if (table == null) {
            table = new Node[initialCapacity == 0 ? DEFAULT_CAPACITY : initialCapacity];
        } else if (size > threshold()) {
            grow();
        }
    }

    private V storeComputed(K key, Node<K, V> node, V value, int expectedVersion) {
        checkUnchanged(expectedVersion);
        if (value == null) {
            if (node != null) remove(key);
        } else if (node != null) {
            node.value = value;
            accessed(node);
        } else {
            node = newNode(hash(key), key, value);
            int index = node.hash & (table.length - 1);
            node.next = table[index];
            table[index] = node;
            modCount++;
            size++;
            inserted();
        }
        return value;
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        growBeforeComputing();
        Node<K, V> node = findEntry(key);
        if (node != null && node.value != null) {
            accessed(node);
            return node.value;
        }
        int expected = modCount;
        V value = function.apply(key);
        return value == null ? null : storeComputed(key, node, value, expected);
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        growBeforeComputing();
        Node<K, V> node = findEntry(key);
        int expected = modCount;
        return storeComputed(key, node, function.apply(key, node == null ? null : node.value), expected);
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        Objects.requireNonNull(value);
        growBeforeComputing();
        Node<K, V> node = findEntry(key);
        int expected = modCount;
        return storeComputed(
                key, node, node == null || node.value == null ? value : function.apply(node.value, value), expected);
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        copyFrom(other);
    }

    private void copyFrom(Map<? extends K, ? extends V> other) {
        if (other.isEmpty()) return;
        if (table == null) reserve((int) (other.size() / loadFactor + 1));
        while (table != null && other.size() > threshold()) grow();
        for (Entry<? extends K, ? extends V> entry : other.entrySet()) store(entry.getKey(), entry.getValue());
    }

    public V remove(Object key) {
        Node<K, V> node = findEntry(key);
        if (node == null) return null;
        int index = node.hash & (table.length - 1);
        if (table[index] == node) {
            table[index] = node.next;
        } else {
            Node<K, V> previous = table[index];
            while (previous.next != node) previous = previous.next;
            previous.next = node.next;
        }
        modCount++;
        size--;
        removed(node);
        return node.value;
    }

    public void clear() {
        if (table != null) table = new Node[table.length];
        modCount++;
        size = 0;
    }

    public Object clone() {
        return new HashMap<K, V>(this);
    }

    // LinkedHashMap keeps its order through these four.
    Node<K, V> newNode(int hash, K key, V value) {
        return new Node<>(hash, key, value);
    }

    void accessed(Node<K, V> node) {}

    void inserted() {}

    void removed(Node<K, V> node) {}
}
