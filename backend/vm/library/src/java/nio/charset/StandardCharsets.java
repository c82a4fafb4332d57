package java.nio.charset;

/** The charsets that there are. */
public final class StandardCharsets {
    public static final Charset US_ASCII = new Charset("US-ASCII", 0x7f);
    public static final Charset ISO_8859_1 = new Charset("ISO-8859-1", 0xff);
    public static final Charset UTF_8 = new Charset("UTF-8", 0x10ffff);

    private StandardCharsets() {}
}
