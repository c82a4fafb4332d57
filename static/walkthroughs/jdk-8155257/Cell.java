import java.lang.ref.SoftReference;

public class Cell {
    Cell next;

    public static void main(String[] args) {
        System.gc();
        Cell holder = new Cell();
        fillEden();
        fillEden();
        Cell due = new Cell();
        Cell cached = new Cell();
        fillEden();

        // Now holder is old.
        Cell fresh = new Cell();
        holder.next = due;
        due.next = fresh;
        due.hashCode();
        Object soft =
            new SoftReference<>(cached);
        due = cached = null;
        fillEden();

        System.gc();
    }

    /** Two of these do not fit in eden. */
    static void fillEden() {
        int size = new byte[1600].length;
    }
}
