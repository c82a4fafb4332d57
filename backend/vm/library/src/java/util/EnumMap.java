package java.util;

import java.io.Serializable;

/** A map whose keys are the constants of one enum, in their order. */
public class EnumMap<K extends Enum<K>, V> extends AbstractMap<K, V> implements Cloneable, Serializable {
    private final TreeMap<K, V> entries = new TreeMap<>();

    public EnumMap(Class<K> keyType) {
        Objects.requireNonNull(keyType);
    }

    public EnumMap(EnumMap<K, ? extends V> initial) {
        putAll(initial);
    }

    public EnumMap(Map<K, ? extends V> initial) {
        putAll(initial);
    }

    Entry<K, V> findEntry(Object key) {
        boolean comparable =
                key instanceof Enum && !entries.isEmpty() && entries.firstKey().getDeclaringClass().isInstance(key);
        return comparable ? entries.findEntry(key) : null;
    }

    public V put(K key, V value) {
        return entries.put(key, value);
    }

    public Set<Entry<K, V>> entrySet() {
        return entries.entrySet();
    }

    public EnumMap<K, V> clone() {
        return new EnumMap<K, V>(this);
    }
}
