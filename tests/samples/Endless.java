// Never ends. Its argument says what it does meanwhile: "spin", "lock" or "print".
public class Endless {
    public static void main(String[] args) {
        Object lock = new Object();
        synchronized (lock) { System.out.println("started"); }
        boolean locks = args[0].equals("lock"), prints = args[0].equals("print");
        while (true) {
            if (locks) synchronized (lock) { }
            if (prints) System.out.println("and again, and again, and again");
        }
    }
}
