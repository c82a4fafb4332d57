package java.util;

import java.io.Serializable;

/** A locale. Only those exist that format numbers and change case as the root locale does. */
public final class Locale implements Serializable {
    public static final Locale ROOT = new Locale("");
    public static final Locale ENGLISH = new Locale("en");
    public static final Locale US = new Locale("en_US");
    public static final Locale UK = new Locale("en_GB");

    private final String name;

    private Locale(String name) {
        this.name = name;
    }

    public static Locale getDefault() {
        return US;
    }

    public String toString() {
        return name;
    }
}
