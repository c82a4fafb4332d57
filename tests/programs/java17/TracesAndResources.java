import java.util.StringJoiner;

/** Stack traces, suppressed exceptions, handlers and assert. */
public class TracesAndResources {
    record Resource(String name) implements AutoCloseable {
        public void close() {
            throw new IllegalStateException("closing " + name);
        }
    }

    static void use() {
        try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
            throw new UnsupportedOperationException("body");
        }
    }

    static void wrap() {
        try {
            use();
        } catch (RuntimeException failure) {
            throw new RuntimeException("wrapped", failure);
        }
    }

    public static void main(String[] args) throws Exception {
        try {
            wrap();
        } catch (RuntimeException failure) {
            failure.printStackTrace(System.out);
            StackTraceElement top = failure.getStackTrace()[0];
            show(top.getClassName(), top.getMethodName(), top.getFileName(), top.getLineNumber());
        }
        try {
            show(1 / args.length);
        } catch (ArithmeticException failure) {
            failure.printStackTrace(System.out);
        }
        boolean enabled = false;
        assert enabled = true;
        show(enabled == TracesAndResources.class.desiredAssertionStatus());
        // An exception that really escaped would be a finding, and the run would exit with 1.
        Thread doomed = new Thread(() -> {
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, new AssertionError(42));
        }, "doomed");
        doomed.setUncaughtExceptionHandler((thread, thrown) -> show(thread.getName(), thrown));
        doomed.start();
        doomed.join();
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
