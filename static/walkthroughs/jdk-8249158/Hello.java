// The fault comes before main, so any
// program will do.
public class Hello {
    public static void main(String[] args) {
        System.out.println("hello");
    }
}
