import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

/** Lazy streams of objects and numbers, and the collectors. */
public class Streams {
    static class Person {
        final String name, city;
        final int age;

        Person(String name, String city, int age) {
            this.name = name;
            this.city = city;
            this.age = age;
        }

        public String toString() { return name; }
    }

    public static void main(String[] args) throws Exception {
        List<Person> people = Arrays.asList(new Person("Ann", "Oslo", 31), new Person("Bo", "Rome", 17),
                new Person("Cy", "Oslo", 45), new Person("Di", "Lima", 17));
        show(people.stream().filter(p -> p.age > 18).map(p -> p.name).collect(Collectors.joining(", ", "[", "]")));
        show(people.stream().collect(Collectors.groupingBy(p -> p.city)));
        show(people.stream()
                .collect(Collectors.groupingBy(p -> p.age, TreeMap::new, Collectors.counting())).toString());
        show(people.stream().collect(Collectors.groupingBy(p -> p.city, Collectors.averagingInt(p -> p.age))));
        show(people.stream()
                .collect(Collectors.partitioningBy(p -> p.age > 99, Collectors.mapping(p -> p.age, Collectors.toSet()))));
        show(people.stream().collect(Collectors.toMap(p -> p.city, p -> p.age, Integer::sum)));
        show(people.stream().sorted(Comparator.comparingInt((Person p) -> p.age).reversed()).skip(1).limit(2).toList());
        show(people.stream().mapToInt(p -> p.age).summaryStatistics() + " "
                + people.stream().min(Comparator.comparing(p -> p.age)));
        show(IntStream.rangeClosed(1, 100).sum() + " " + LongStream.rangeClosed(1, 20).reduce(1, (a, b) -> a * b));
        show(IntStream.range(0, 0).max() + " " + IntStream.of(3, 1, 2).average() + " "
                + DoubleStream.of(0.1, 0.2, 0.3).sum());
        show(Stream.iterate(1, n -> n * 2).peek(n -> System.out.print(n + " ")).filter(n -> n > 10).findFirst());
        show(Stream.of(1, 2).flatMap(n -> Stream.generate(() -> n)).limit(3).toList());
        show(Stream.of("a b", "b c").flatMap(s -> Arrays.stream(s.split(" "))).distinct().count());
        show(Arrays.toString("hello".chars().distinct().sorted().toArray()) + "a\r\nb\n\nc\n".lines().toList()
                + "".lines().count());
        show(Arrays.toString(Stream.of("x", null).toArray(String[]::new))
                + Stream.of(1, 5, 2).dropWhile(n -> n < 3).toList());
        show(new Random(7).ints(5, 0, 100).boxed().toList() + " "
                + IntStream.rangeClosed(Integer.MAX_VALUE - 1, Integer.MAX_VALUE).count());
        AtomicInteger total = new AtomicInteger();
        IntStream.range(0, 1000).parallel().forEach(total::addAndGet);
        show(total + " " + people.parallelStream().allMatch(p -> p.age > 3));
        Stream<Person> once = people.stream();
        once.count();
        try {
            once.count();
        } catch (IllegalStateException used) {
            show(used.getMessage());
        }
        try {
            people.stream().collect(Collectors.toMap(p -> p.age, p -> p));
        } catch (IllegalStateException twice) {
            show(twice.getMessage());
        }
    }

    static void show(Object value) {
        System.out.println(value);
    }
}
