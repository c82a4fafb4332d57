package java.util;

/** A look at the top of an empty Stack. */
public class EmptyStackException extends RuntimeException {}
