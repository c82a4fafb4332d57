package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A read-only view of a map. */
final class UnmodifiableMap<K, V> implements Map<K, V> {
    private final Map<K, V> source;

    UnmodifiableMap(Map<K, V> source) {
        this.source = source;
    }

    public Set<K> keySet() {
        return new UnmodifiableSet<>(source.keySet());
    }

    public Collection<V> values() {
        return new UnmodifiableCollection<>(source.values());
    }

    public Set<Entry<K, V>> entrySet() {
        return new UnmodifiableSet<>(new AbstractSet<Entry<K, V>>() {
            public int size() {
                return source.size();
            }

            public Iterator<Entry<K, V>> iterator() {
                Iterator<Entry<K, V>> cursor = source.entrySet().iterator();
                return new Iterator<Entry<K, V>>() {
                    public boolean hasNext() {
                        return cursor.hasNext();
                    }
                    public Entry<K, V> next() {
                        return new AbstractMap.SimpleImmutableEntry<>(cursor.next());
                    }
                };
            }
        });
    }

    public int size() {
        return source.size();
    }

    public boolean isEmpty() {
        return source.isEmpty();
    }

    public boolean containsKey(Object key) {
        return source.containsKey(key);
    }

    public boolean containsValue(Object value) {
        return source.containsValue(value);
    }

    public V get(Object key) {
        return source.get(key);
    }

    public V getOrDefault(Object key, V fallback) {
        return source.getOrDefault(key, fallback);
    }

    public void forEach(BiConsumer<? super K, ? super V> action) {
        source.forEach(action);
    }

    public String toString() {
        return source.toString();
    }

    public boolean equals(Object other) {
        return source.equals(other);
    }

    public int hashCode() {
        return source.hashCode();
    }

    public V put(K key, V value) {
        throw new UnsupportedOperationException();
    }

    public V remove(Object key) {
        throw new UnsupportedOperationException();
    }

    public void putAll(Map<? extends K, ? extends V> other) {
        throw new UnsupportedOperationException();
    }

    public void clear() {
        throw new UnsupportedOperationException();
    }

    public V putIfAbsent(K key, V value) {
        throw new UnsupportedOperationException();
    }

    public boolean remove(Object key, Object value) {
        throw new UnsupportedOperationException();
    }

    public V replace(K key, V value) {
        throw new UnsupportedOperationException();
    }

    public boolean replace(K key, V expected, V value) {
        throw new UnsupportedOperationException();
    }

    public V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        throw new UnsupportedOperationException();
    }

    public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        throw new UnsupportedOperationException();
    }

    public V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        throw new UnsupportedOperationException();
    }

    public V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        throw new UnsupportedOperationException();
    }

    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        throw new UnsupportedOperationException();
    }
}
