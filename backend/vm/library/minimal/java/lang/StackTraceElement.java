package java.lang;

import java.io.Serializable;
import java.util.Objects;

/** One frame of a stack trace. */
public final class StackTraceElement implements Serializable {
    private static final int NATIVE_LINE = -2;

    private final String className;
    private final String methodName;
    private final String fileName;
    private final int lineNumber;

    public StackTraceElement(String className, String methodName, String fileName, int lineNumber) {
        this.className = Objects.requireNonNull(className, "Declaring class is null");
        this.methodName = Objects.requireNonNull(methodName, "Method name is null");
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    public String getClassName() {
        return className;
    }

    public String getMethodName() {
        return methodName;
    }

    public String getFileName() {
        return fileName;
    }

    public int getLineNumber() {
        return lineNumber;
    }

    public boolean isNativeMethod() {
        return lineNumber == NATIVE_LINE;
    }

    public boolean equals(Object other) {
        if (!(other instanceof StackTraceElement)) return false;
        StackTraceElement frame = (StackTraceElement) other;
        return lineNumber == frame.lineNumber && className.equals(frame.className)
                && methodName.equals(frame.methodName) && Objects.equals(fileName, frame.fileName);
    }

    public int hashCode() {
        return 31 * (31 * (31 * className.hashCode() + methodName.hashCode()) + Objects.hashCode(fileName)) + lineNumber;
    }

    public String toString() {
        String module = className.startsWith("java.") || className.startsWith("jdk.") ? "java.base/" : "";
        return module + className + "." + methodName + "(" + location() + ")";
    }

    private String location() {
        if (isNativeMethod()) return "Native Method";
        if (fileName == null) return "Unknown Source";
        return lineNumber < 0 ? fileName : fileName + ":" + lineNumber;
    }
}
