package hotglass;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs JUnit tests with the JUnit on the program's class path, which it can therefore reach only by reflection. */
final class TestRunner {
    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
    private static final String PLATFORM = "org.junit.platform.";

    private TestRunner() {}

    /** Ends the run as bad input. */
    private static native void refuse(String reason);

    private static native void reportFailure(String test, Throwable thrown);

    /** The one argument is CLASS or CLASS#METHOD. */
    public static void main(String[] arguments) throws Throwable {
        String[] parts = arguments[0].split("#", 2);
        Class<?> tests = find(parts[0]);
        if (tests == null) refuse("the class path has no test class " + parts[0] + "; add its folder or jar with -cp");
        String method = parts.length > 1 ? parts[1] : null;
        if (method != null && methodsOf(tests).stream().noneMatch(it -> it.getName().equals(method)))
            refuse(tests.getName() + " has no method " + method);
        try {
            long failed = isForPlatform(tests) ? runOnPlatform(tests, method) : runOnJUnit4(tests, method);
            // As JUnit's own runners do, so that a thread which a test left behind does not keep the run going.
            System.exit(failed > 0 ? 1 : 0);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    private static boolean isForPlatform(Class<?> tests) {
        for (Method method : methodsOf(tests)) {
            for (Annotation annotation : method.getAnnotations()) {
                if (annotation.annotationType().getName().equals("org.junit.Test")) return false;
            }
        }
        Class<?> junit3 = find("junit.framework.TestCase");
        boolean hasRunner = Arrays.stream(tests.getAnnotations())
                .anyMatch(it -> it.annotationType().getName().equals("org.junit.runner.RunWith"));
        boolean isOlder = hasRunner || junit3 != null && junit3.isAssignableFrom(tests);
        return !isOlder && find("org.junit.jupiter.api.Test") != null;
    }

    /** Gives the number of failures, as does the next. */
    private static long runOnJUnit4(Class<?> tests, String method) throws ReflectiveOperationException {
        Class<?> requests = require("org.junit.runner.Request", "JUnit");
        Object request = method == null ? call(requests, "aClass", tests) : call(requests, "method", tests, method);
        Object result = call(create("org.junit.runner.JUnitCore"), "run", request);
        List<?> failures = (List<?>) call(result, "getFailures");
        for (Object failure : failures) {
            Object name = call(call(failure, "getDescription"), "getMethodName");
            Throwable thrown = (Throwable) call(failure, "getException");
            if ("initializationError".equals(name)) refuse("JUnit cannot run " + tests.getName() + ": " + thrown);
            fail(tests, name, thrown);
        }
        return summarize(tests, (Integer) call(result, "getRunCount"), failures.size());
    }

    private static long runOnPlatform(Class<?> tests, String method) throws ReflectiveOperationException {
        Class<?> factory = require(PLATFORM + "launcher.core.LauncherFactory", "junit-platform-launcher");
        require("org.junit.jupiter.engine.JupiterTestEngine", "junit-jupiter-engine");
        Class<?> selection = find(PLATFORM + "engine.discovery.DiscoverySelectors");
        List<Object> selectors = new ArrayList<>();
        if (method == null) selectors.add(call(selection, "selectClass", tests));
        for (Method candidate : methodsOf(tests)) {
            if (candidate.getName().equals(method)) selectors.add(call(selection, "selectMethod", tests, candidate));
        }
        Object builder = call(find(PLATFORM + "launcher.core.LauncherDiscoveryRequestBuilder"), "request");
        Object listener = create(PLATFORM + "launcher.listeners.SummaryGeneratingListener");
        Object listeners = Array.newInstance(find(PLATFORM + "launcher.TestExecutionListener"), 1);
        Array.set(listeners, 0, listener);
        call(call(factory, "create"), "execute", call(call(builder, "selectors", selectors), "build"), listeners);

        Object summary = call(listener, "getSummary");
        List<?> failures = (List<?>) call(summary, "getFailures");
        for (Object failure : failures) {
            Object test = call(failure, "getTestIdentifier");
            Object name = (Boolean) call(test, "isTest") ? call(test, "getLegacyReportingName") : null;
            fail(tests, name, (Throwable) call(failure, "getException"));
        }
        long run = (Long) call(summary, "getTestsSucceededCount") + (Long) call(summary, "getTestsFailedCount");
        return summarize(tests, run, failures.size());
    }

    private static void fail(Class<?> tests, Object method, Throwable thrown) {
        reportFailure(tests.getName() + (method == null ? "" : "#" + method.toString().replace("()", "")), thrown);
        thrown.printStackTrace();
    }

    /** A run of no test at all must not look like a pass. */
    private static long summarize(Class<?> tests, long run, long failed) {
        if (run + failed == 0) refuse("JUnit ran no test of " + tests.getName() + ": none is there, or all are skipped");
        System.out.println("Tests run: " + run + ", failed: " + failed);
        return failed;
    }

    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (; type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!Modifier.isPublic(method.getModifiers())) methods.add(method);
            }
        }
        return methods;
    }

    private static Class<?> find(String name) {
        try {
            return Class.forName(name, false, LOADER);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static Class<?> require(String name, String library) {
        Class<?> found = find(name);
        if (found == null) refuse("--test needs " + library + " on the class path; add its jars with -cp");
        return found;
    }

    private static Object create(String name) throws ReflectiveOperationException {
        return find(name).getConstructor().newInstance();
    }

    /** Calls the public method that takes these arguments. A class stands for its static methods. */
    private static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        for (Method method : (target instanceof Class ? (Class<?>) target : target.getClass()).getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            boolean fits = method.getName().equals(name) && types.length == arguments.length;
            for (int i = 0; fits && i < types.length; i++) fits = types[i].isInstance(arguments[i]);
            if (fits) {
                method.setAccessible(true);
                return method.invoke(target, arguments);
            }
        }
        refuse("this version of JUnit has no method " + name + " that Hotglass can use");
        return null;
    }
}
