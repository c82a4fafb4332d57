package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Locks itself around every call to a map. */
class SynchronizedMap<K, V> implements Map<K, V> {
    private final Map<K, V> source;

    SynchronizedMap(Map<K, V> source) {
        this.source = source;
    }

    public Set<K> keySet() {
        return new SynchronizedSet<>(source.keySet(), this);
    }

    public Collection<V> values() {
        return new SynchronizedCollection<>(source.values(), this);
    }

    public Set<Entry<K, V>> entrySet() {
        return new SynchronizedSet<>(source.entrySet(), this);
    }

    public synchronized int size() {
        return source.size();
    }

    public synchronized boolean isEmpty() {
        return source.isEmpty();
    }

    public synchronized boolean containsKey(Object key) {
        return source.containsKey(key);
    }

    public synchronized boolean containsValue(Object value) {
        return source.containsValue(value);
    }

    public synchronized V get(Object key) {
        return source.get(key);
    }

    public synchronized V getOrDefault(Object key, V fallback) {
        return source.getOrDefault(key, fallback);
    }

    public synchronized void forEach(BiConsumer<? super K, ? super V> action) {
        source.forEach(action);
    }

    public synchronized String toString() {
        return source.toString();
    }

    public synchronized boolean equals(Object other) {
        return source.equals(other);
    }

    public synchronized int hashCode() {
        return source.hashCode();
    }

    public synchronized V put(K key, V value) {
        return source.put(key, value);
    }

    public synchronized V remove(Object key) {
        return source.remove(key);
    }

    public synchronized void putAll(Map<? extends K, ? extends V> other) {
        source.putAll(other);
    }

    public synchronized void clear() {
        source.clear();
    }

    public synchronized V putIfAbsent(K key, V value) {
        return source.putIfAbsent(key, value);
    }

    public synchronized boolean remove(Object key, Object value) {
        return source.remove(key, value);
    }

    public synchronized V replace(K key, V value) {
        return source.replace(key, value);
    }

    public synchronized boolean replace(K key, V expected, V value) {
        return source.replace(key, expected, value);
    }

    public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
        return source.computeIfAbsent(key, function);
    }

    public synchronized V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return source.computeIfPresent(key, function);
    }

    public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
        return source.compute(key, function);
    }

    public synchronized V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
        return source.merge(key, value, function);
    }

    public synchronized void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        source.replaceAll(function);
    }
}
