package java.util;

/** What all map entries share. */
class BasicEntry<K, V> implements Map.Entry<K, V> {
    final K key;
    V value;

    BasicEntry(K key, V value) {
        this.key = key;
        this.value = value;
    }

    public K getKey() {
        return key;
    }

    public V getValue() {
        return value;
    }

    public V setValue(V value) {
        V previous = this.value;
        this.value = value;
        return previous;
    }

    public boolean equals(Object other) {
        if (!(other instanceof Map.Entry)) return false; Map.Entry<?, ?> entry = (Map.Entry<?, ?>) other;
        return Objects.equals(key, entry.getKey()) && Objects.equals(value, entry.getValue());
    }

    public int hashCode() {
        return Objects.hashCode(key) ^ Objects.hashCode(value);
    }

    public String toString() {
        return key + "=" + value;
    }
}
