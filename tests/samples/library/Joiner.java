import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;

public class Joiner {
    public static void main(String[] args) {
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.invoke(new RecursiveAction() {
            protected void compute() {}
        });
        pool.shutdown();
    }
}
