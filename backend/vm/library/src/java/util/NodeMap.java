package java.util;

/** A map whose entries are its nodes; gives it an entry set with a fail-fast iterator. */
abstract class NodeMap<K, V> extends AbstractMap<K, V> {
    /** The entry after this one in the order of iteration; null stands for both ends. */
    abstract Entry<K, V> entryAfter(Entry<K, V> entry);

    /** Changes whenever a key comes, goes or moves. */
    abstract int version();

    final void checkUnchanged(int expected) {
        if (version() != expected) throw new ConcurrentModificationException();
    }

    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<Entry<K, V>>() {
            public int size() {
                return NodeMap.this.size();
            }
            public Iterator<Entry<K, V>> iterator() {
                return new Cursor();
            }
        };
    }

    /** Stays one entry ahead, so that the current one can be removed. */
    private final class Cursor implements Iterator<Entry<K, V>> {
        private int expected = version();
        private Entry<K, V> upcoming = entryAfter(null);
        private Entry<K, V> current;

        public boolean hasNext() {
            return upcoming != null;
        }

        public Entry<K, V> next() {
            checkUnchanged(expected);
            if (upcoming == null) throw new NoSuchElementException();
            current = upcoming;
            upcoming = entryAfter(current);
            return current;
        }

        public void remove() {
            if (current == null) throw new IllegalStateException();
            checkUnchanged(expected);
            NodeMap.this.remove(current.getKey());
            current = null;
            expected = version();
        }
    }
}
