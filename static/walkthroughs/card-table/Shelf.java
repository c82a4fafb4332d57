public class Shelf {
    Object book;

    public static void main(String[] args) {
        long[] archive = new long[100];
        Shelf shelf = new Shelf();
        // Makes both of them old.
        System.gc();

        shelf.book = new Object();
        makeGarbage();
        makeGarbage();
        makeGarbage();
    }

    /** As much as eden holds. */
    static void makeGarbage() {
        for (int i = 0; i < 4; i++) {
            int size = new byte[752].length;
        }
    }
}
