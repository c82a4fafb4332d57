import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** Recursive tasks in the common pool and in one of the program's own. */
public class ForkJoin {
    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) { this.n = n; }

        protected Integer compute() {
            if (n < 0) throw new IllegalArgumentException();
            if (n < 2) return n;
            Fibonacci left = new Fibonacci(n - 1);
            left.fork();
            return new Fibonacci(n - 2).compute() + left.join();
        }
    }

    static class Square extends RecursiveAction {
        final int[] values;
        final int from, to;

        Square(int[] values, int from, int to) {
            this.values = values;
            this.from = from;
            this.to = to;
        }

        protected void compute() {
            int middle = (from + to) / 2;
            if (to - from == 1) values[from] *= values[from];
            else invokeAll(new Square(values, from, middle), new Square(values, middle, to));
        }
    }

    public static void main(String[] args) throws Exception {
        show(ForkJoinPool.commonPool().invoke(new Fibonacci(12)) + " " + new Fibonacci(9).invoke());
        ForkJoinPool pool = new ForkJoinPool(3);
        int[] values = IntStream.range(0, 12).toArray();
        pool.invoke(new Square(values, 0, values.length));
        show(Arrays.toString(values) + pool.submit(() -> 7).get() + pool.getParallelism());
        try {
            pool.invoke(new Fibonacci(-1));
        } catch (IllegalArgumentException expected) {
            show("passed on");
        }
        pool.shutdown();
        show(pool.awaitTermination(1, TimeUnit.MINUTES));
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
