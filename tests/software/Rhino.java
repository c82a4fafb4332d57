// js.jar
import org.mozilla.javascript.Context;

public class Rhino {
    static final String SCRIPT = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
            + "var list = new java.util.ArrayList(); [3, 1, 2].sort().forEach(function (n) { list.add('n' + n); });"
            + "var seen; new java.lang.Runnable({run: function () { seen = 'ran'; }}).run();"
            + "try { null.x; } catch (e) { var error = e.name; }"
            + "JSON.stringify({fib: fib(18), list: String(list), seen: seen, error: error, re: 'a-b'.replace(/(\\w)-(\\w)/, '$2$1'), pi: Math.PI.toFixed(4)})";

    public static void main(String[] args) {
        for (int level : new int[] {-1, 9}) {
            Context context = Context.enter();
            context.setOptimizationLevel(level);
            System.out.println(context.evaluateString(context.initStandardObjects(), SCRIPT, "script.js", 1, null));
            Context.exit();
        }
    }
}
