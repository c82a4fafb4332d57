package java.util;

/** A use of a Formatter after it was closed. */
public class FormatterClosedException extends IllegalStateException {}
