public class Doorway {
    static boolean aliceWants, bobWants;

    static void alice() {
        aliceWants = true;
        if (!bobWants) enter("alice");
    }

    static void bob() {
        bobWants = true;
        if (!aliceWants) enter("bob");
    }

    static void enter(String name) {
        System.out.println(name);
    }

    public static void main(String[] args) {
        System.out.println("Who is in?");
        boolean plain = args.length == 0;
        Thread alice = new Thread(plain
            ? Doorway::alice : Fenced::alice, "alice");
        Thread bob = new Thread(plain
            ? Doorway::bob : Fenced::bob, "bob");
        alice.start();
        bob.start();
    }
}

class Fenced {
    static volatile boolean aliceWants;
    static volatile boolean bobWants;

    static void alice() {
        aliceWants = true;
        if (!bobWants) Doorway.enter("alice");
    }

    static void bob() {
        bobWants = true;
        if (!aliceWants) Doorway.enter("bob");
    }
}
