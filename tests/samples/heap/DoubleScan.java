/** Old objects hold young ones that are due for promotion, which share a newer object with a root. */
public class DoubleScan {
    static class Cell { Cell next; }

    static final Cell holder = new Cell();
    static Cell shared;
    static byte[] garbage;

    static void fillEden() {
        for (int i = 0; i < 100; i++) garbage = new byte[(int) (Runtime.getRuntime().maxMemory() / 300)];
    }

    public static void main(String[] args) {
        System.gc();
        for (int round = 0; round < 8; round++) {
            Cell cell = new Cell();
            cell.next = holder.next;
            holder.next = cell;
            fillEden();
            cell.next = shared = new Cell();
            cell = null;
            fillEden();
            if (holder.next.next != shared) throw new AssertionError("one object became two");
        }
        System.out.println("intact");
    }
}
