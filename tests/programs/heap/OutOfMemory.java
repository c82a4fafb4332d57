// Running out of memory is an error that a program can catch and recover from. Soft references go first.
import java.lang.ref.SoftReference;
import java.util.ArrayList;

public class OutOfMemory {
    public static void main(String[] args) {
        SoftReference<int[]> cache = new SoftReference<>(new int[1000]);
        for (int round = 0; round < 2; round++) {
            ArrayList<long[]> hoard = new ArrayList<>();
            try {
                while (true) hoard.add(new long[20000]);
            } catch (OutOfMemoryError error) {
                long filled = hoard.size() * 160000L;
                hoard = null;
                System.out.println(error.getMessage() + ", mostly filled: " + (filled > Runtime.getRuntime().maxMemory() / 2));
            }
        }
        System.out.println("soft reference cleared: " + (cache.get() == null));
        try {
            System.out.println(new long[Integer.MAX_VALUE - 8].length);
        } catch (OutOfMemoryError error) {
            System.out.println("too large: " + error.getMessage());
        }
        byte[] large = new byte[(int) (Runtime.getRuntime().maxMemory() / 2)];
        System.out.println("half of the heap in one array: " + large[large.length - 1]);
    }
}
