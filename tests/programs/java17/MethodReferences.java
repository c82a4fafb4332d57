import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Every kind of method reference, with boxing and widening on the way. */
public class MethodReferences {
    interface Marker {}

    interface Widening {
        double apply(int small, Integer boxed);
    }

    interface Source {
        Object get();
    }

    interface TextSource {
        String get();
    }

    interface BothSources extends Source, TextSource {}

    static class Base {
        String describe() {
            return "base";
        }
    }

    static class Derived extends Base {
        String describe() {
            Supplier<String> inherited = super::describe;
            return "derived from " + inherited.get();
        }
    }

    static long add(long a, long b) {
        return a + b;
    }

    public static void main(String[] args) throws Exception {
        Function<String, Integer> parse = Integer::parseInt;
        ToLongFunction<String> length = String::length;
        Supplier<String> bound = "text" ::toUpperCase;
        Supplier<Base> create = Derived::new;
        IntFunction<int[]> array = int[] ::new;
        Function<Base, String> virtual = Base::describe;
        ToIntFunction<List<?>> size = List::size;
        Widening widening = MethodReferences::add;
        IntFunction<String> boxing = Objects::toString;
        show(parse.apply("12"), length.applyAsLong("four"), bound.get(), virtual.apply(create.get()),
                array.apply(3).length, size.applyAsInt(List.of(1)), widening.apply(1, 2), boxing.apply(5));
        List<String> list = new ArrayList<>();
        Consumer<String> dropsResult = list::add;
        dropsResult.accept("kept");
        list.forEach(System.out::println);
        long wide = 1L << 33;
        double real = 0.5;
        Runnable marked = (Runnable & Serializable & Marker) () -> show(wide, real);
        marked.run();
        show(marked instanceof Serializable, marked instanceof Marker, bound instanceof Serializable);
        BothSources both = () -> "bridged";
        show(((Source) both).get(), ((TextSource) both).get());
        try {
            ((Function) parse).apply(1);
        } catch (ClassCastException wrongType) {
            show("wrong type");
        }
        try {
            widening.apply(1, null);
        } catch (NullPointerException unboxed) {
            show("null");
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
