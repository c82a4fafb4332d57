/** LockTwice, after building as many megabytes of live objects as its argument says. No thread touches them. */
public class LockTwiceBesideData {
    static final int NODES_PER_MEGABYTE = (1 << 20) / 32;
    static Node data;

    static class Node {
        Node next;
        long value;
    }

    public static void main(String[] args) throws Exception {
        for (int left = Integer.parseInt(args[0]) * NODES_PER_MEGABYTE; left > 0; left--) {
            Node node = new Node();
            node.next = data;
            data = node;
        }
        LockTwice.main(args);
    }
}
