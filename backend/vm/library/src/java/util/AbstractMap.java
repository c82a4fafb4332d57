package java.util;

import java.io.Serializable;
import jdk.internal.util.KeySet;

/** A map in terms of its entry set. */
public abstract class AbstractMap<K, V> implements Map<K, V> {
    protected AbstractMap() {}

    /** The entry of a key, or null. The maps of this package override it with a fast look-up. */
    Entry<K, V> findEntry(Object key) {
        for (Entry<K, V> entry : entrySet()) {
            if (Objects.equals(key, entry.getKey())) return entry;
        }
        return null;
    }

    public int size() {
        return entrySet().size();
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    public boolean containsKey(Object key) {
        return findEntry(key) != null;
    }

    public boolean containsValue(Object value) {
        for (Entry<K, V> entry : entrySet()) {
            if (Objects.equals(value, entry.getValue())) return true;
        }
        return false;
    }

    public V get(Object key) {
        Entry<K, V> entry = findEntry(key);
        return entry == null ? null : entry.getValue();
    }

    public V put(K key, V value) {
        throw new UnsupportedOperationException();
    }

    public V remove(Object key) {
        Entry<K, V> entry = findEntry(key);
        if (entry == null) return null;
        V value = entry.getValue();
        entrySet().remove(entry);
        return value;
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        for (Entry<? extends K, ? extends V> entry : other.entrySet()) put(entry.getKey(), entry.getValue());
    }

    public void clear() {
        entrySet().clear();
    }

    public Set<K> keySet() {
        return new KeySet<>(this);
    }

    public Collection<V> values() {
        return new AbstractCollection<V>() {
            public int size() {
                return AbstractMap.this.size();
            }
            public Iterator<V> iterator() {
                Iterator<Entry<K, V>> entries = entrySet().iterator();
                return new Iterator<V>() {
                    public boolean hasNext() {
                        return entries.hasNext();
                    }
                    public V next() {
                        return entries.next().getValue();
                    }
                    public void remove() {
                        entries.remove();
                    }
                };
            }
        };
    }

    public boolean equals(Object other) {
        if (other == this) return true; if (!(other instanceof Map) || ((Map<?, ?>) other).size() != size()) return false;
Map<?, ?> map = (Map<?, ?>) other;
for (Entry<K, V> entry : entrySet()) {
    K key = entry.getKey();
    if (!Objects.equals(entry.getValue(), map.get(key)) || !map.containsKey(key)) return false;
}
return true;
    }

    public int hashCode() {
        int hash = 0;
        for (Entry<K, V> entry : entrySet()) hash += entry.hashCode();
        return hash;
    }

    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (Entry<K, V> entry : entrySet()) text.add(describe(entry.getKey()) + "=" + describe(entry.getValue()));
        return text.toString();
    }

    private Object describe(Object part) {
        return part == this ? "(this Map)" : part;
    }

    /** An entry that stands alone. */
    public static class SimpleEntry<K, V> extends BasicEntry<K, V> implements Serializable {
        public SimpleEntry(K key, V value) {
            super(key, value);
        }

        public SimpleEntry(Entry<? extends K, ? extends V> entry) {
            super(entry.getKey(), entry.getValue());
        }
    }

    /** An entry that stands alone and cannot be changed. */
    public static class SimpleImmutableEntry<K, V> extends BasicEntry<K, V> implements Serializable {
        public SimpleImmutableEntry(K key, V value) {
            super(key, value);
        }

        public SimpleImmutableEntry(Entry<? extends K, ? extends V> entry) {
            super(entry.getKey(), entry.getValue());
        }

        public V setValue(V value) {
            throw new UnsupportedOperationException();
        }
    }
}
