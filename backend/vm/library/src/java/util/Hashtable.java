package java.util;

import java.io.Serializable;

/** A hash map without nulls whose methods lock it. It is sized and ordered as the JDK's is. */
public class Hashtable<K, V> extends SynchronizedMap<K, V> implements Map<K, V>, Cloneable, Serializable {
    public Hashtable() {
        this(11);
    }

    public Hashtable(int capacity) {
        super(new Table<K, V>(capacity));
    }

    public Hashtable(Map<? extends K, ? extends V> initial) {
        this(Math.max(11, 2 * initial.size()));
        putAll(initial);
    }

    public synchronized Object clone() {
        return new Hashtable<K, V>(this);
    }

    public boolean contains(Object value) {
        return containsValue(value);
    }

    public Enumeration<K> keys() {
        return Collections.enumeration(new ArrayList<K>(keySet()));
    }

    public Enumeration<V> elements() {
        return Collections.enumeration(new ArrayList<V>(values()));
    }

    /** The table without the lock. New entries go to the head of a chain; iteration starts at the last chain. */
    private static final class Table<K, V> extends NodeMap<K, V> {
        private HashMap.Node<K, V>[] chains;
        private int size;
        private int modCount;

        Table(int capacity) {
            if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
            chains = new HashMap.Node[Math.max(1, capacity)];
        }

        private int indexOf(int hash) {
            return (hash & Integer.MAX_VALUE) % chains.length;
        }

        public int size() {
            return size;
        }

        int version() {
            return modCount;
        }

        HashMap.Node<K, V> findEntry(Object key) {
            HashMap.Node<K, V> node = chains[indexOf(key.hashCode())];
            while (node != null && !node.key.equals(key)) node = node.next;
            return node;
        }

        Entry<K, V> entryAfter(Entry<K, V> entry) {
            HashMap.Node<K, V> node = (HashMap.Node<K, V>) entry;
            if (node != null && node.next != null) return node.next;
            for (int i = (node == null ? chains.length : indexOf(node.hash)) - 1; i >= 0; i--) {
                if (chains[i] != null) return chains[i];
            }
            return null;
        }

        public V put(K key, V value) {
            Objects.requireNonNull(value);
            Entry<K, V> entry = findEntry(key);
            if (entry != null) return entry.setValue(value);
            if (size >= chains.length * 3 / 4) grow();
            link(new HashMap.Node<>(key.hashCode(), key, value));
            size++;
            modCount++;
            return null;
        }

        private void link(HashMap.Node<K, V> node) {
            int index = indexOf(node.hash);
            node.next = chains[index];
            chains[index] = node;
        }

        private void grow() {
            Object[] nodes = entrySet().toArray();
            chains = new HashMap.Node[2 * chains.length + 1];
            for (Object node : nodes) link((HashMap.Node<K, V>) node);
        }

        public V remove(Object key) {
            HashMap.Node<K, V> node = findEntry(key);
            if (node == null) return null;
            int index = indexOf(node.hash);
            if (chains[index] == node) {
                chains[index] = node.next;
            } else {
                HashMap.Node<K, V> previous = chains[index];
                while (previous.next != node) previous = previous.next;
                previous.next = node.next;
            }
            size--;
            modCount++;
            return node.value;
        }
    }
}
