// Never ends. Its argument says what it does meanwhile: "spin" (the default), "lock" or "print".
public class Endless {
    public static void main(String[] args) {
        Object lock = new Object();
        synchronized (lock) { System.out.println("started"); }
        String activity = args.length == 0 ? "spin" : args[0];
        boolean locks = activity.equals("lock"), prints = activity.equals("print");
        while (true) {
            if (locks) synchronized (lock) { }
            if (prints) System.out.println("and again, and again, and again");
        }
    }
}
