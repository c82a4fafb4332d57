// Two threads take two locks in opposite orders, and each holds its first until the other has too.
public class Deadlock {
    static final Object fork = new Object(), knife = new Object();
    static volatile boolean aliceHolds, bobHolds;

    public static void main(String[] args) {
        new Thread(() -> {
            synchronized (fork) {
                aliceHolds = true;
                while (!bobHolds) Thread.yield();
                synchronized (knife) { System.out.println("alice eats"); }
            }
        }, "alice").start();
        new Thread(() -> {
            synchronized (knife) {
                bobHolds = true;
                while (!aliceHolds) Thread.yield();
                synchronized (fork) { System.out.println("bob eats"); }
            }
        }, "bob").start();
    }
}
