import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** Virtual calls, type checks, hashes and copies, on classes that fill each table to its end and beyond. */
public class Dispatch {
    interface Named { default String name() { return "named"; } }
    interface Renamed extends Named { default String name() { return "renamed"; } }
    static class D1 implements Named { int depth() { return 1; } }
    static class D2 extends D1 {}
    static class D3 extends D2 implements Renamed { int depth() { return 3; } }
    static class D4 extends D3 {}
    static class D5 extends D4 { public String name() { return "five"; } }
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 { int deep() { return 8; } }
    static class D9 extends D8 { int deep() { return 9; } int depth() { return 9; } public int hashCode() { return 99; } }

    static long hash;

    static void note(Object value) {
        hash = hash * 31 + String.valueOf(value).hashCode();
    }

    public static void main(String[] args) throws Exception {
        D1[] chain = {new D1(), new D2(), new D3(), new D4(), new D5(), new D8(), new D9()};
        Object[] others = {"text", 1, new int[0], new String[0], new ArrayList<>(), new TreeMap<>(), new D9(), null};
        for (int round = 0; round < 40; round++) {
            for (D1 one : chain) {
                note(one.depth() + ((Named) one).name() + (one instanceof Renamed));
                note(one instanceof D8 ? ((D8) one).deep() : 0);
                hashes(one, round);
            }
            for (Object other : others) {
                note(other instanceof Comparable ? 1 : other instanceof Cloneable ? 2 : other instanceof D9 ? 3 : 4);
                note(other instanceof java.io.Serializable ^ other instanceof CharSequence[]);
                copies(other, round);
            }
            longVtables(round);
            double x = round / 7.0 - 1;
            note((float) (Math.sin(x) + Math.cos(x) * Math.exp(x) + Math.tan(x) + Math.pow(x, 2) + Math.pow(3, x)));
            note((float) (Math.log(x) + Math.log10(x) + Math.pow(x, 0.5)));
        }
        System.out.println(hash);
    }

    static void hashes(Object object, int round) {
        int first = round % 2 == 0 ? object.hashCode() : System.identityHashCode(object);
        synchronized (object) {
            note(first == object.hashCode());
        }
        note(object.hashCode() == System.identityHashCode(object));
        note(System.identityHashCode(null));
        ThreadLocal<Object> local = ThreadLocal.withInitial(() -> object);
        note(local.get() == local.get() && new WeakReference<>(object).get() == object);
    }

    static Object[] kept = new Object[40];

    static void copies(Object other, int round) {
        Object[] source = new Object[40];
        Arrays.setAll(source, index -> index == 20 ? other : "s" + index);
        for (Object target : new Object[] {new Object[40], new String[40], new long[40], source, kept}) {
            try {
                System.arraycopy(source, 3, target, round % 6, round);
                System.arraycopy(new String[] {"a" + round, "b"}, 0, target, 38, 2);
            } catch (ArrayStoreException | IndexOutOfBoundsException e) {
                note(e.getClass());
            }
            if (target instanceof Object[]) {
                for (Object element : (Object[]) target) note(element instanceof String ? element : element == other);
            }
        }
    }

    /** These classes have well over a hundred virtual methods. */
    static void longVtables(int round) throws Exception {
        ByteBuffer buffer = round % 2 == 0 ? ByteBuffer.allocate(16) : ByteBuffer.allocateDirect(16);
        note(buffer.putDouble(8, round).asReadOnlyBuffer().asDoubleBuffer().get(1));
        CompletableFuture<Integer> future = round % 2 == 0 ? new CompletableFuture<>() : new CompletableFuture<>() {
            public CompletableFuture<Integer> copy() { return completedFuture(-1); }
            public void obtrudeValue(Integer value) { super.obtrudeValue(value + 1); }
        };
        future.obtrudeValue(round);
        note(future.copy().get() + " " + future.minimalCompletionStage().toCompletableFuture().getNow(0));
    }
}
