import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Takes all the memory, or all the threads, that it can get. */
public class Bombs {
    public static void main(String[] args) {
        List<long[]> kept = new ArrayList<>();
        while (args[0].equals("memory")) {
            long[] block = new long[1 << 20];
            for (int i = 0; i < block.length; i += 512) block[i] = 1;
            kept.add(block);
        }
        while (true) {
            Thread thread = new Thread(LockSupport::park);
            thread.setDaemon(true);
            thread.start();
        }
    }
}
