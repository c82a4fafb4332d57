package java.util;

import java.io.Closeable;

/** The interpreter of printf format strings. */
public final class Formatter implements Closeable {
    private final StringBuilder out = new StringBuilder();
    private boolean closed;

    public Formatter format(Locale locale, String format, Object... arguments) {
        return format(format, arguments);
    }

    public Formatter format(String format, Object... arguments) {
        checkOpen();
        int position = 0;
        int nextOrdinary = 0;
        int index = -1;
        for (int percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', position)) {
            out.append(format.substring(position, percent));
            FormatSpecifier specifier = new FormatSpecifier(format, percent);
            position = specifier.end();
            Object argument = null;
            if (specifier.takesArgument()) {
                if (!specifier.has('<'))
                    index = specifier.argumentNumber > 0 ? specifier.argumentNumber - 1 : nextOrdinary++;
                if (index < 0 || (arguments != null && index >= arguments.length))
                    throw new MissingFormatArgumentException(specifier.toString());
                if (arguments != null) argument = arguments[index];
            }
            out.append(specifier.render(argument));
        }
        out.append(format.substring(position));
        return this;
    }

    public String toString() {
        checkOpen();
        return out.toString();
    }

    public void close() {
        closed = true;
    }

    private void checkOpen() {
        if (closed) throw new FormatterClosedException();
    }
}
