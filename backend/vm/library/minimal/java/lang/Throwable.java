package java.lang;

import java.io.PrintStream;
import java.io.Serializable;
import java.util.Objects;
import jdk.internal.misc.Unsafe;

/** The superclass of everything that can be thrown. */
public class Throwable implements Serializable {
    private String detailMessage;
    private Throwable cause;
    private boolean causeIsSet;
    /** Two ints per frame; turned into objects only when somebody looks. */
    private int[] backtrace;
    private StackTraceElement[] stackTrace;
    private Throwable[] suppressed;
    private boolean suppressionDisabled;
    private boolean stackTraceDisabled;

    public Throwable() {
        fillInStackTrace();
    }

    public Throwable(String message) {
        fillInStackTrace();
        detailMessage = message;
    }

    public Throwable(String message, Throwable cause) {
        this(message, cause, true, true);
    }

    public Throwable(Throwable cause) {
        this(cause == null ? null : cause.toString(), cause, true, true);
    }

    protected Throwable(String message, Throwable cause, boolean enableSuppression, boolean writableStackTrace) {
        if (writableStackTrace) fillInStackTrace();
        detailMessage = message;
        this.cause = cause;
        causeIsSet = true;
        suppressionDisabled = !enableSuppression;
        stackTraceDisabled = !writableStackTrace;
    }

    private native int[] captureBacktrace();

    private static native String frameClass(int method);

    private static native String frameMethod(int method);

    private static native String frameFile(int method);

    private static native int frameLine(int method, int op);

    public String getMessage() {
        return detailMessage;
    }

    public String getLocalizedMessage() {
        return getMessage();
    }

    public Throwable getCause() {
        return cause;
    }

    public Throwable initCause(Throwable cause) {
        if (causeIsSet)
            throw new IllegalStateException("Can't overwrite cause with " + Objects.toString(cause, "a null"), this);
        if (cause == this) throw new IllegalArgumentException("Self-causation not permitted", this);
        this.cause = cause;
        causeIsSet = true;
        return this;
    }

    public Throwable fillInStackTrace() {
        if (!stackTraceDisabled) {
            backtrace = captureBacktrace();
            stackTrace = null;
        }
        return this;
    }

    public StackTraceElement[] getStackTrace() {
        return frames().clone();
    }

    public void setStackTrace(StackTraceElement[] frames) {
        StackTraceElement[] copy = frames.clone();
        for (StackTraceElement frame : copy) Objects.requireNonNull(frame);
        if (!stackTraceDisabled) stackTrace = copy;
    }

    private StackTraceElement[] frames() {
        if (stackTrace == null) stackTrace = decode(backtrace);
        return stackTrace;
    }

    static StackTraceElement[] decode(int[] raw) {
        StackTraceElement[] frames = new StackTraceElement[raw == null ? 0 : raw.length / 2];
        for (int i = 0; i < frames.length; i++) {
            int method = raw[2 * i];
            int line = frameLine(method, raw[2 * i + 1]);
            frames[i] = new StackTraceElement(frameClass(method), frameMethod(method), frameFile(method), line);
        }
        return frames;
    }

    public final void addSuppressed(Throwable exception) {
        if (exception == this) throw new IllegalArgumentException("Self-suppression not permitted", exception);
        if (exception == null) throw new NullPointerException("Cannot suppress a null exception.");
        if (suppressionDisabled) return;
        long offset = Unsafe.objectFieldOffset1(Throwable.class, "suppressed");
        while (true) {
            Throwable[] before = suppressed;
            Throwable[] after = new Throwable[before == null ? 1 : before.length + 1];
            if (before != null) System.arraycopy(before, 0, after, 0, before.length);
            after[after.length - 1] = exception;
            if (Unsafe.compareAndSetReference(this, offset, before, after)) return;
        }
    }

    public final Throwable[] getSuppressed() {
        return suppressed == null ? new Throwable[0] : suppressed.clone();
    }

    public String toString() {
        String message = getLocalizedMessage();
        return message == null ? getClass().getName() : getClass().getName() + ": " + message;
    }

    public void printStackTrace() {
        printStackTrace(System.err);
    }

    public void printStackTrace(PrintStream stream) {
        stream.print(describe());
    }

    private String describe() {
        StringBuilder text = new StringBuilder();
        describe(text, "", "", new StackTraceElement[0], new Throwable[0]);
        return text.toString();
    }

    private void describe(StringBuilder text, String indent, String caption, StackTraceElement[] enclosing,
            Throwable[] outer) {
        text.append(indent).append(caption);
        for (Throwable earlier : outer) {
            if (earlier == this) {
                text.append("[CIRCULAR REFERENCE: ").append(this).append("]\n");
                return;
            }
        }
        Throwable[] seen = new Throwable[outer.length + 1];
        System.arraycopy(outer, 0, seen, 0, outer.length);
        seen[outer.length] = this;
        text.append(this).append('\n');
        StackTraceElement[] frames = frames();
        int shared = 0;
        while (shared < frames.length && shared < enclosing.length
                && frames[frames.length - 1 - shared].equals(enclosing[enclosing.length - 1 - shared])) {
            shared++;
        }
        for (int i = 0; i < frames.length - shared; i++) {
            text.append(indent).append("\tat ").append(frames[i]).append('\n');
        }
        if (shared > 0) text.append(indent).append("\t... ").append(shared).append(" more\n");
        for (Throwable other : getSuppressed()) other.describe(text, indent + "\t", "Suppressed: ", frames, seen);
        Throwable reason = getCause();
        if (reason != null) reason.describe(text, indent, "Caused by: ", frames, seen);
    }
}
