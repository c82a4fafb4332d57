package java.io;

/** Marks a class whose objects could be serialised. */
public interface Serializable {}
