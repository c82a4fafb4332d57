package java.util;

import java.io.Serializable;
import jdk.internal.util.KeySet;

/** A set as the keys of a hash map. */
public class HashSet<E> extends KeySet<E, Object> implements Set<E>, Cloneable, Serializable {
    private static final Object PRESENT = new Object();

    HashSet(HashMap<E, Object> map) {
        super(map);
    }

    public HashSet() {
        super(new HashMap<E, Object>());
    }

    public HashSet(int capacity) {
        super(new HashMap<E, Object>(capacity));
    }

    public HashSet(int capacity, float loadFactor) {
        super(new HashMap<E, Object>(capacity, loadFactor));
    }

    public HashSet(Collection<? extends E> initial) {
        this(Math.max(16, initial.size() * 4 / 3 + 1));
        addAll(initial);
    }

    public boolean add(E element) {
        return map.put(element, PRESENT) == null;
    }

    public Object clone() {
        return new HashSet<E>((HashMap<E, Object>) ((HashMap<E, Object>) map).clone());
    }
}
