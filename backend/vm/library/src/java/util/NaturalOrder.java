package java.util;

/** The order of Comparable. */
final class NaturalOrder implements Comparator<Object> {
    static final Comparator<Object> INSTANCE = new NaturalOrder();

    /** Throughout the collections, a null comparator stands for the natural order. */
    static <T> Comparator<? super T> ifNull(Comparator<? super T> order) {
        return order == null ? INSTANCE : order;
    }

    public int compare(Object a, Object b) {
        return ((Comparable<Object>) a).compareTo(b);
    }
}
