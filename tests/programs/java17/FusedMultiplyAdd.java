/** Math.fma rounds once, for doubles and for floats. */
public class FusedMultiplyAdd {
    public static void main(String[] args) {
        System.out.println(Math.fma(0.1, 10, -1) + " " + Math.fma(0.1f, 10f, -1f) + " " + StrictMath.fma(0.1, 10, -1));
        System.out.println(Math.fma(Double.MAX_VALUE, 2, -Double.MAX_VALUE) + " " + Math.fma(-0.0, 0.0, -0.0));
        System.out.println(Math.fma(Float.POSITIVE_INFINITY, 0f, 1f) + " " + Math.fma(Float.MIN_VALUE, 0.75f, 0f));
        double wide = 0;
        float narrow = 0;
        for (int i = 0; i < 50_000; i++) {
            wide = Math.fma(wide, 0.999, i);
            narrow = Math.fma(narrow, 0.999f, i);
        }
        System.out.println(Double.toHexString(wide) + " " + Float.toHexString(narrow));
    }
}
