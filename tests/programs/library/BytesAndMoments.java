import java.io.*;
import java.nio.charset.*;
import java.time.*;
import java.util.*;

/** Charsets, writers and points in time. */
public class BytesAndMoments {
    public static void main(String[] args) throws Exception {
        String text = "a\u00e9\u20ac\ud83d\ude00\ud800";
        for (Charset charset : Arrays.asList(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1,
                Charset.forName("us-ascii"))) {
            byte[] bytes = text.getBytes(charset);
            show(charset + Arrays.toString(bytes) + new String(bytes, charset).codePoints().boxed().toList());
        }
        show(new String("plain".getBytes(), 1, 3) + (int) new String(new byte[] {-1}, "UTF-8").charAt(0));
        StringWriter trace = new StringWriter();
        new Exception("kept").printStackTrace(new PrintWriter(trace));
        System.out.print(trace);
        for (long millis : new long[] {0, -1, 951_782_400_000L, 1_735_689_599_120L}) show(Instant.ofEpochMilli(millis));
        Instant start = Instant.now();
        Thread.sleep(20);
        show(Duration.between(start, Instant.now()).toMillis() >= 20);
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
