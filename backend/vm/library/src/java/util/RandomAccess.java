package java.util;

/** Marks a list that reaches any index in constant time. */
public interface RandomAccess {}
