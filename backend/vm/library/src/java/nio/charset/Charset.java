package java.nio.charset;

import java.io.UnsupportedEncodingException;
import java.util.Arrays;
import java.util.stream.Stream;
import jdk.internal.misc.VM;

/** UTF-8, or a charset whose bytes are the first code points. The last three methods are public for String alone. */
public final class Charset {
    private final String name;
    private final int lastCodePoint;

    Charset(String name, int lastCodePoint) {
        this.name = name;
        this.lastCodePoint = lastCodePoint;
    }

    public static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    public static Charset forName(String name) {
        try {
            return named(name);
        } catch (UnsupportedEncodingException unknown) {
            throw new IllegalArgumentException(name);
        }
    }

    public String name() {
        return name;
    }

    public String toString() {
        return name;
    }

    public static Charset named(String name) throws UnsupportedEncodingException {
        return Stream.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)
                .filter(charset -> charset.name.replace("-", "").equalsIgnoreCase(name.replace("-", "")))
                .findFirst()
                .orElseThrow(() -> new UnsupportedEncodingException(name));
    }

    public byte[] toBytes(String text) {
        byte[] bytes = new byte[3 * text.length()];
        int length = 0;
        for (int point : text.codePoints().toArray()) {
            if (point > lastCodePoint || point >= 0xd800 && point <= 0xdfff) point = '?';
            int tail = lastCodePoint <= 0xff || point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            bytes[length++] = (byte) (tail == 0 ? point : 0xff80 >> tail | point >> 6 * tail);
            while (tail-- > 0) bytes[length++] = (byte) (0x80 | point >> 6 * tail & 0x3f);
        }
        return Arrays.copyOf(bytes, length);
    }

    public String toText(byte[] bytes) {
        if (lastCodePoint > 0xff) return VM.decodeUtf8(new String(bytes, StandardCharsets.ISO_8859_1));
        StringBuilder text = new StringBuilder();
        for (byte unit : bytes) text.append((unit & 0xff) > lastCodePoint ? '\ufffd' : (char) (unit & 0xff));
        return text.toString();
    }
}
