/**
 * An object that has just become old holds a young one that is due for promotion into the hole behind it, and that
 * one shares a newer object with a root.
 */
public class DoubleScan {
    static class Cell { Cell next; }

    static Cell shared;
    static byte[] garbage;

    static void collect() {
        long free = Runtime.getRuntime().freeMemory();
        while (Runtime.getRuntime().freeMemory() <= free) {
            free = Runtime.getRuntime().freeMemory();
            garbage = new byte[4000];
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 8; round++) {
            Cell holder = new Cell();
            collect();
            holder.next = new Cell();
            collect();
            holder.next.next = shared = new Cell();
            collect();
            if (holder.next.next != shared) throw new AssertionError("one object became two");
        }
        System.out.println("intact");
    }
}
