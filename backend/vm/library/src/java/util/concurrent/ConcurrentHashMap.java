package java.util.concurrent;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import jdk.internal.util.KeySet;
import jdk.internal.util.SnapshotIterator;

/** A hash map whose readers take no lock and whose writers share one. It is ordered as the JDK's is. */
public class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    private static final int MAX_CAPACITY = 1 << 30;

    private final ReentrantLock lock = new ReentrantLock();
    private volatile Node<K, V>[] table;
    private volatile int size;

    /** An entry in a chain. */
    private static final class Node<K, V> {
        final int hash;
        final K key;
        volatile V value;
        volatile Node<K, V> next;

        Node(int hash, K key, V value, Node<K, V> next) {
            this.hash = hash;
            this.key = key;
            this.value = value;
            this.next = next;
        }
    }

    public ConcurrentHashMap() {
        table = new Node[16];
    }

    public ConcurrentHashMap(int capacity) {
        this(capacity, 0.75f, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor) {
        this(capacity, loadFactor, 1);
    }

    public ConcurrentHashMap(int capacity, float loadFactor, int writers) {
        if (capacity < 0 || !(loadFactor > 0) || writers <= 0) throw new IllegalArgumentException();
        int wanted = (int) (1 + Math.max(capacity, writers) / loadFactor);
        int length = 1;
        while (length < wanted && length < MAX_CAPACITY) length *= 2;
        table = new Node[length];
    }

    public ConcurrentHashMap(Map<? extends K, ? extends V> initial) {
        this();
        putAll(initial);
    }

    private static int hash(Object key) {
        int code = key.hashCode();
        return code ^ (code >>> 16);
    }

    private Node<K, V> find(Object key) {
        int hash = hash(key);
        Node<K, V>[] chains = table;
        Node<K, V> node = chains[hash & (chains.length - 1)];
        while (node != null && !(node.hash == hash && key.equals(node.key))) node = node.next;
        return node;
    }

    public int size() {
        return size;
    }

    public long mappingCount() {
        return size;
    }

    public V get(Object key) {
        Node<K, V> node = find(key);
        return node == null ? null : node.value;
    }

    public V getOrDefault(Object key, V fallback) {
        V value = get(key);
        return value == null ? fallback : value;
    }

    public boolean containsKey(Object key) {
        return find(key) != null;
    }

    public V put(K key, V value) {
        Objects.requireNonNull(value);
        lock.lock();
        try {
            Node<K, V> node = find(key);
            if (node == null) {
                append(new Node<>(hash(key), key, value, null));
                return null;
            }
            V previous = node.value;
            node.value = value;
            return previous;
        } finally {
            lock.unlock();
        }
    }

    private void append(Node<K, V> node) {
        int index = node.hash & (table.length - 1);
        Node<K, V> last = table[index];
        if (last == null) {
            table[index] = node;
        } else {
            while (last.next != null) last = last.next;
            last.next = node;
        }
        if (++size >= table.length - table.length / 4) grow();
    }

    /** Readers may still be in the old chains, so only a tail that stays together is reused; the rest is copied. */
    private void grow() {
        Node<K, V>[] larger = new Node[2 * table.length];
        int mask = larger.length - 1;
        for (Node<K, V> first : table) {
            if (first == null) continue;
            Node<K, V> tail = first;
            for (Node<K, V> node = first; node != null; node = node.next) {
                if ((node.hash & mask) != (tail.hash & mask)) tail = node;
            }
            larger[tail.hash & mask] = tail;
            for (Node<K, V> node = first; node != tail; node = node.next) {
                larger[node.hash & mask] = new Node<>(node.hash, node.key, node.value, larger[node.hash & mask]);
            }
        }
        table = larger;
    }

    public V remove(Object key) {
        lock.lock();
        try {
            Node<K, V> node = find(key);
            if (node == null) return null;
            int index = node.hash & (table.length - 1);
            if (table[index] == node) {
                table[index] = node.next;
            } else {
                Node<K, V> previous = table[index];
                while (previous.next != node) previous = previous.next;
                previous.next = node.next;
            }
            size--;
            return node.value;
        } finally {
            lock.unlock();
        }
    }

    public void clear() {
        lock.lock();
        try {
            table = new Node[table.length];
            size = 0;
        } finally {
            lock.unlock();
        }
    }

    public V putIfAbsent(K key, V value) {
        lock.lock();
        try {
            return super.putIfAbsent(key, value);
        } finally {
            lock.unlock();
        }
    }

    public boolean remove(Object key, Object value) {
        lock.lock();
        try {
            return super.remove(key, value);
        } finally {
            lock.unlock();
        }
    }

    public V replace(K key, V value) {
        lock.lock();
        try {
            return super.replace(key, value);
        } finally {
            lock.unlock();
        }
    }

    public boolean replace(K key, V expected, V value) {
        lock.lock();
        try {
            return super.replace(key, expected, value);
        } finally {
            lock.unlock();
        }
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        lock.lock();
        try {
            return super.computeIfAbsent(key, function);
        } finally {
            lock.unlock();
        }
    }

    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        lock.lock();
        try {
            return super.computeIfPresent(key, function);
        } finally {
            lock.unlock();
        }
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        lock.lock();
        try {
            return super.compute(key, function);
        } finally {
            lock.unlock();
        }
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        lock.lock();
        try {
            return super.merge(key, value, function);
        } finally {
            lock.unlock();
        }
    }

    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        lock.lock();
        try {
            super.replaceAll(function);
        } finally {
            lock.unlock();
        }
    }

    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<Entry<K, V>>() {
            public int size() {
                return size;
            }
            public Iterator<Entry<K, V>> iterator() {
                return new SnapshotIterator<Entry<K, V>>(snapshot()) {
                    protected void removeFromSource(Entry<K, V> entry) {
                        ConcurrentHashMap.this.remove(entry.getKey());
                    }
                };
            }
        };
    }

    private Object[] snapshot() {
        ArrayList<Entry<K, V>> entries = new ArrayList<>();
        for (Node<K, V> first : table) {
            for (Node<K, V> node = first; node != null; node = node.next) {
                entries.add(new SimpleEntry<K, V>(node.key, node.value) {
                    public V setValue(V value) {
                        put(getKey(), value);
                        return super.setValue(value);
                    }
                });
            }
        }
        return entries.toArray();
    }

    public KeySetView<K, V> keySet() {
        return new KeySetView<>(this, null);
    }

    public static <K> KeySetView<K, Boolean> newKeySet() {
        return new KeySetView<>(new ConcurrentHashMap<K, Boolean>(), Boolean.TRUE);
    }

    /** The keys as a set, which can be added to if it has a value to give them. */
    public static class KeySetView<K, V> extends KeySet<K, V> implements Serializable {
        private final V filler;

        KeySetView(ConcurrentHashMap<K, V> map, V filler) {
            super(map);
            this.filler = filler;
        }

        public boolean add(K key) {
            if (filler == null) throw new UnsupportedOperationException();
            return map.putIfAbsent(key, filler) == null;
        }

        public boolean remove(Object key) {
            return map.remove(key) != null;
        }
    }
}
