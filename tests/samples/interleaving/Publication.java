/** Publishes through a plain flag. Nothing fails, but the threads race and the output varies. */
public class Publication {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        Thread writer = new Thread(() -> {
            ready = true;
        }, "writer");
        writer.start();
        boolean seen = ready;
        writer.join();
        System.out.println(seen);
    }
}
