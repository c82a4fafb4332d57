import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Random;

/** Threads mutate random graphs, hash and lock their nodes, and check them against a model that holds no reference. */
public class RandomGraph extends Thread {
    static final int ROOTS = 24, STEPS = 500, NONE = -1;

    static final class Node {
        final int id;
        final Node[] edges;
        final byte[] payload;
        Node first;

        Node(int id, int edges, int bytes) {
            this.id = id;
            this.edges = new Node[edges];
            payload = new byte[bytes];
            payload[bytes - 1] = (byte) id;
        }
    }

    final Random random;
    final Node[] roots = new Node[ROOTS];
    final Reference<?>[] references = new Reference<?>[ROOTS];
    // The model. A node's edge 0 is its field, and the others are in its array.
    final int[] rootIds = new int[ROOTS], referentIds = new int[ROOTS], hashes = new int[STEPS + ROOTS];
    final int[][] edgeIds = new int[STEPS + ROOTS][];
    int count, steps;

    RandomGraph(long seed) {
        random = new Random(seed);
    }

    public void run() {
        for (int root = 0; root < ROOTS; root++) plant(root);
        try {
            while (steps < STEPS) mutate(0);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        check();
    }

    void plant(int root) {
        int edges = random.nextInt(20) == 0 ? 90 : random.nextInt(4);
        roots[root] = new Node(count, edges, 1 + random.nextInt(random.nextInt(30) == 0 ? 3000 : 40));
        edgeIds[count] = new int[1 + edges];
        java.util.Arrays.fill(edgeIds[count], NONE);
        rootIds[root] = count++;
    }

    static Node edge(Node node, int edge) {
        return edge == 0 ? node.first : node.edges[edge - 1];
    }

    Node pick() {
        Node node = roots[random.nextInt(ROOTS)], next;
        while (random.nextBoolean() && (next = edge(node, random.nextInt(1 + node.edges.length))) != null) node = next;
        return node;
    }

    void mutate(int locks) throws InterruptedException {
        if (steps++ >= STEPS) return;
        Node node = pick(), other = pick();
        int choice = random.nextInt(100), root = random.nextInt(ROOTS);
        if (choice < 40) {
            plant(root);
        } else if (choice < 78) {
            int edge = random.nextInt(1 + node.edges.length);
            if (edge == 0) node.first = other;
            else if (choice % 2 == 0) node.edges[edge - 1] = other;
            else System.arraycopy(new Node[] {other}, 0, node.edges, edge - 1, 1);
            edgeIds[node.id][edge] = other.id;
        } else if (choice < 84) {
            if (hashes[node.id] == 0) hashes[node.id] = node.hashCode();
        } else if (choice < 91) {
            references[root] = choice % 2 == 0 ? new WeakReference<>(node) : new SoftReference<>(node);
            referentIds[root] = node.id;
        } else if (choice < 97 && locks < 6) {
            synchronized (node) {
                if (choice == 96) node.wait(1);
                for (int turn = 0; turn < 12; turn++) mutate(locks + 1);
                require(holdsLock(node), "a lock was lost");
            }
            require(locks > 0 || !holdsLock(node), "a lock was kept");
        } else if (choice == 97 && random.nextInt(3) == 0) {
            System.gc();
        } else if (choice == 98) {
            check();
        }
    }

    void check() {
        Node[] seen = new Node[count];
        for (int root = 0; root < ROOTS; root++) check(roots[root], rootIds[root], seen);
        for (int root = 0; root < ROOTS; root++) {
            if (references[root] == null) continue;
            Node referent = (Node) references[root].get();
            if (referent != null || seen[referentIds[root]] != null) check(referent, referentIds[root], seen);
        }
    }

    void check(Node node, int id, Node[] seen) {
        require(node == null ? id == NONE : node.id == id, "an edge leads to the wrong node");
        if (node == null) return;
        require(seen[id] == null || seen[id] == node, "a node has two copies");
        if (seen[id] != null) return;
        seen[id] = node;
        require(node.payload[node.payload.length - 1] == (byte) id, "a payload changed");
        require(hashes[id] == 0 || hashes[id] == node.hashCode(), "a hash changed");
        for (int edge = 0; edge < edgeIds[id].length; edge++) check(edge(node, edge), edgeIds[id][edge], seen);
    }

    static void require(boolean holds, String problem) {
        if (!holds) throw new AssertionError(problem);
    }

    public static void main(String[] args) throws InterruptedException {
        long seed = Long.parseLong(args[0]);
        Thread other = new RandomGraph(~seed);
        other.start();
        new RandomGraph(seed).run();
        other.join();
    }
}
