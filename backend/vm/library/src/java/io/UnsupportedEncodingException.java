package java.io;

/** A charset is not known by that name. */
public class UnsupportedEncodingException extends IOException {
    public UnsupportedEncodingException(String name) {
        super(name);
    }
}
