public class DeflationRace {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        synchronized (lock) {
            lock.wait(1); // needs a monitor
        }
        synchronized (lock) {
            System.out.println("first race");
        }
        synchronized (lock) {
            System.out.println("second race");
        }
    }
}
