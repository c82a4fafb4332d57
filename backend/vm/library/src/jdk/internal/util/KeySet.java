package jdk.internal.util;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;

/** The keys of a map, as a view. */
public class KeySet<K, V> extends AbstractSet<K> {
    protected final Map<K, V> map;

    public KeySet(Map<K, V> map) {
        this.map = map;
    }

    public int size() {
        return map.size();
    }

    public boolean contains(Object key) {
        return map.containsKey(key);
    }

    public boolean remove(Object key) {
        int before = map.size();
        map.remove(key);
        return map.size() != before;
    }

    public void clear() {
        map.clear();
    }

    public Iterator<K> iterator() {
        Iterator<Map.Entry<K, V>> entries = map.entrySet().iterator();
        return new Iterator<K>() {
            public boolean hasNext() {
                return entries.hasNext();
            }
            public K next() {
                return entries.next().getKey();
            }
            public void remove() {
                entries.remove();
            }
        };
    }
}
