package java.util;

/** The AVL tree that a TreeMap shares with its views. */
final class BalancedTree<K, V> {
    final Comparator<? super K> comparator;
    private final Comparator<? super K> order;
    private Node<K, V> root;
    int size;
    int modCount;

    /** An entry with its subtrees. */
    static final class Node<K, V> extends BasicEntry<K, V> {
        Node<K, V> left;
        Node<K, V> right;
        int height = 1;

        Node(K key, V value) {
            super(key, value);
        }
    }

    BalancedTree(Comparator<? super K> comparator) {
        this.comparator = comparator;
        order = NaturalOrder.<K>ifNull(comparator);
    }

    int compare(K a, K b) {
        return order.compare(a, b);
    }

    Node<K, V> find(K key) {
        if (comparator == null) Objects.requireNonNull(key);
        Node<K, V> node = root;
        while (node != null) {
            int side = compare(key, node.key);
            if (side == 0) break;
            node = side < 0 ? node.left : node.right;
        }
        return node;
    }

    /** The closest node above or below the key, or null. */
    Node<K, V> nearest(K key, boolean above, boolean inclusive) {
        Node<K, V> best = null;
        for (Node<K, V> node = root; node != null;) {
            int side = compare(key, node.key);
            if (side == 0 && inclusive) return node;
            boolean candidate = above ? side < 0 : side > 0;
            if (candidate) best = node;
            node = candidate == above ? node.left : node.right;
        }
        return best;
    }

    Node<K, V> extreme(boolean lowest) {
        Node<K, V> last = null;
        for (Node<K, V> node = root; node != null; node = lowest ? node.left : node.right) last = node;
        return last;
    }

    /** Adds a key that is not in the tree. */
    void insert(K key, V value) {
        // Comparing the first key with itself rejects a key that cannot be compared.
        if (root == null) compare(key, key);
        root = insert(root, new Node<>(key, value));
        size++;
        modCount++;
    }

    private Node<K, V> insert(Node<K, V> node, Node<K, V> added) {
        if (node == null) return added;
        if (compare(added.key, node.key) < 0) {
            node.left = insert(node.left, added);
        } else {
            node.right = insert(node.right, added);
        }
        return balance(node);
    }

    void delete(Node<K, V> doomed) {
        root = delete(root, doomed);
        size--;
        modCount++;
    }

    private Node<K, V> delete(Node<K, V> node, Node<K, V> doomed) {
        if (node == doomed) {
            if (node.left == null || node.right == null) return node.left == null ? node.right : node.left;
            Node<K, V> successor = node.right;
            while (successor.left != null) successor = successor.left;
            successor.right = delete(node.right, successor);
            successor.left = node.left;
            return balance(successor);
        }
        if (compare(doomed.key, node.key) < 0) {
            node.left = delete(node.left, doomed);
        } else {
            node.right = delete(node.right, doomed);
        }
        return balance(node);
    }

    private static int height(Node<?, ?> node) {
        return node == null ? 0 : node.height;
    }

    private static int lean(Node<?, ?> node) {
        return height(node.right) - height(node.left);
    }

    private Node<K, V> balance(Node<K, V> node) {
        int lean = lean(node);
        if (lean > 1) {
            if (lean(node.right) < 0) node.right = rotateRight(node.right);
            return rotateLeft(node);
        }
        if (lean < -1) {
            if (lean(node.left) > 0) node.left = rotateLeft(node.left);
            return rotateRight(node);
        }
        return measure(node);
    }

    private Node<K, V> rotateLeft(Node<K, V> node) {
        Node<K, V> top = node.right;
        node.right = top.left;
        top.left = measure(node);
        return measure(top);
    }

    private Node<K, V> rotateRight(Node<K, V> node) {
        Node<K, V> top = node.left;
        node.left = top.right;
        top.right = measure(node);
        return measure(top);
    }

    private Node<K, V> measure(Node<K, V> node) {
        node.height = 1 + Math.max(height(node.left), height(node.right));
        return node;
    }
}
