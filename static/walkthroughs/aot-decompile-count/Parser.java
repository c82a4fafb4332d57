public class Parser {
    static int process(int token) {
        if (token < 0) {
            return 0;
        }
        return token % 7;
    }

    static void parse() {
        for (int i = 0; i < 25_000; i++) {
            process(i);
        }
    }

    public static void main(String[] args) {
        parse();
        // In training, this traps.
        process(-1);
        parse();
        System.out.println("parsed");
    }
}
