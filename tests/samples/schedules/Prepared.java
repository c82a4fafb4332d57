/** Fills the heap before it starts its threads, so that a search's checkpoint must hold collections and compiled code. */
public class Prepared {
    static class Node {
        Node next;
        int visits;
    }

    static Node head;
    static int counter;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 70_000; i++) {
            Node node = new Node();
            node.next = head;
            head = node;
        }
        Node deep = head;
        for (int i = 0; i < 40_000; i++) deep = deep.next;
        Node[] touched = {head, deep};
        boolean races = args[0].equals("races"), collects = args[0].equals("collects");
        Runnable visit = () -> {
            for (Node node : touched) synchronized (node) { node.visits++; }
            if (collects && ("in" + touched.length).intern() != "in2") throw new IllegalStateException("lost a string");
            if (races) { int seen = counter; counter = seen + 1; } else synchronized (Prepared.class) { counter++; }
        };
        Thread one = new Thread(visit), other = new Thread(visit);
        one.start();
        other.start();
        if (collects) System.gc();
        one.join();
        other.join();
        if (head.visits != 2 || deep.visits != 2) throw new IllegalStateException("an earlier schedule left its mark");
        if (counter != 2) throw new IllegalStateException("it happened");
    }
}
