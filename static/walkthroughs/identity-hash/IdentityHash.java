public class IdentityHash {
    public static void main(String[] args) throws Exception {
        Object early = new Object();
        int hash = early.hashCode();
        synchronized (early) {
            same(hash, early.hashCode());
        }

        Object late = new Object();
        synchronized (late) {
            hash = late.hashCode();
        }
        Thread.sleep(90_000); // the monitor lies idle
        same(hash, late.hashCode());
    }

    static void same(int first, int second) {
        System.out.println(first == second ? "same hash" : "another hash");
    }
}
