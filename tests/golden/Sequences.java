/** Each method holds one sequence that the viewer explains. */
public class Sequences {
    static class Registry { static int count; }
    Object field;

    static void lock(Object object) { synchronized (object) {} }
    void store(Object value) { field = value; }
    static int barrier() { return Registry.count; }

    public static void main(String[] args) {
        Sequences sequences = new Sequences();
        lock(sequences);
        sequences.store(args);
        barrier();
    }
}
