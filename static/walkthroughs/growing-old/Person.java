public class Person {
    public static void main(String[] args) {
        // Clears away what start-up left.
        System.gc();

        Person elder = new Person();
        makeGarbage();
        makeGarbage();
        synchronized (elder) {
            makeGarbage();
        }
        makeGarbage();
        makeGarbage();
    }

    /** About as much as eden holds. */
    static void makeGarbage() {
        for (int i = 0; i < 4; i++) {
            int size = new byte[728].length;
        }
    }
}
