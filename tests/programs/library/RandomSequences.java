import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;

/** Seeded generators give the JDK's sequences. */
public class RandomSequences {
    public static void main(String[] args) throws Exception {
        Random random = new Random(42);
        for (int i = 0; i < 4; i++)
            show(random.nextInt(), random.nextInt(10), random.nextInt(16), random.nextLong(), random.nextBoolean(),
                    random.nextFloat(), random.nextDouble());
        for (int i = 0; i < 4; i++)
            show(random.nextInt(5, 15), random.nextInt(-8, 8), random.nextLong(1000), random.nextDouble(1, 2),
                    Math.round(random.nextGaussian() * 1e6));
        byte[] bytes = new byte[6];
        random.setSeed(7);
        random.nextBytes(bytes);
        List<Integer> deck = new ArrayList<>(Arrays.asList(1, 2, 3, 4, 5, 6, 7, 8));
        Collections.shuffle(deck, random);
        show(Arrays.toString(bytes), deck);
        show(ThreadLocalRandom.current().nextInt(3, 4), Math.random() < 1);
        fails(() -> random.nextInt(0));
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
