import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Each argument tries one thing at the edge of the closed world. */
public class Reach {
    static native int fromC();

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "socket": new java.net.Socket("localhost", 9); break;
            case "listener": new java.net.ServerSocket(0); break;
            case "library": System.loadLibrary("fast"); break;
            case "native": fromC(); break;
            case "window": new javax.swing.JFrame(); break;
            case "process": new ProcessBuilder("true").start(); break;
            case "files":
                System.out.println(Files.readAllLines(Paths.get("in.txt")));
                Files.write(Paths.get("in.txt"), "changed".getBytes());
                System.out.println(Files.readAllLines(Paths.get("in.txt")));
                break;
            case "outside": System.out.println(new java.io.File(args[1]).exists() + " " + new java.io.File("../" + args[2]).exists()); break;
            case "sum":
                int sum = 0;
                for (Scanner numbers = new Scanner(System.in); numbers.hasNextInt();) sum += numbers.nextInt();
                System.out.println(sum + " " + System.getProperty("unit") + " " + Locale.getDefault());
                break;
            case "random":
                System.out.println(new Random().nextLong() + " " + UUID.randomUUID() + " " + ThreadLocalRandom.current().nextInt());
                break;
            case "bins":
                Map<Integer, Integer> map = new ConcurrentHashMap<>();
                map.put(1, 1);
                map.put(17, 2);
                break;
        }
    }
}
