import java.util.StringJoiner;

/** Nested record patterns over a sealed type. */
public class RecordPatterns {
    sealed interface Expression {}

    record Constant(int value) implements Expression {}

    record Sum(Expression left, Expression right) implements Expression {}

    record Negation(Expression operand) implements Expression {}

    record Faulty(int value) {
        public int value() {
            throw new IllegalStateException("accessor");
        }
    }

    static Expression simplify(Expression expression) {
        return switch (expression) {
            case Sum(Constant(int a), Constant(int b)) -> new Constant(a + b);
            case Sum(Constant(int zero), var right) when zero == 0 -> simplify(right);
            case Sum(var left, var right) -> new Sum(simplify(left), simplify(right));
            case Negation(Negation(var inner)) -> simplify(inner);
            case Negation _, Constant _ -> expression;
        };
    }

    public static void main(String[] args) throws Exception {
        Expression three = new Sum(new Constant(1), new Constant(2));
        show(simplify(new Sum(new Constant(0), new Negation(new Negation(three)))),
                simplify(new Sum(three, new Negation(three))));
        Object faulty = new Faulty(1);
        fails(() -> show(faulty instanceof Faulty(int value) && value > 0));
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
