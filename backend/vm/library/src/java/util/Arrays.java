package java.util;

import java.lang.reflect.Array;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sorting, searching, copying, comparing and printing of arrays. */
public final class Arrays {
    private Arrays() {}

    public static <T> List<T> asList(T... array) {
        return new ArrayView<>(Objects.requireNonNull(array));
    }

    /** A list of fixed size that writes through to its array. */
    private static final class ArrayView<T> extends AbstractList<T> implements RandomAccess {
        private final T[] array;

        ArrayView(T[] array) {
            this.array = array;
        }

        public int size() {
            return array.length;
        }

        public T get(int index) {
            return array[index];
        }

        public T set(int index, T element) {
            T previous = array[index];
            array[index] = element;
            return previous;
        }
    }

    private static void checkRange(int length, int from, int to) {
        if (from > to) throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
        if (from < 0 || to > length) throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }

    private static int rangeLength(int from, int to) {
        if (from > to) throw new IllegalArgumentException(from + " > " + to);
        return to - from;
    }

    public static void fill(boolean[] array, boolean value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(boolean[] array, int from, int to, boolean value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(boolean[] a, boolean[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(boolean[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (boolean element : array) hash = 31 * hash + Boolean.hashCode(element);
        return hash;
    }

    public static String toString(boolean[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (boolean element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(byte[] array, byte value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(byte[] array, int from, int to, byte value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(byte[] a, byte[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(byte[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (byte element : array) hash = 31 * hash + Byte.hashCode(element);
        return hash;
    }

    public static String toString(byte[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (byte element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(char[] array, char value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(char[] array, int from, int to, char value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(char[] a, char[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(char[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (char element : array) hash = 31 * hash + Character.hashCode(element);
        return hash;
    }

    public static String toString(char[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (char element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(short[] array, short value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(short[] array, int from, int to, short value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(short[] a, short[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(short[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (short element : array) hash = 31 * hash + Short.hashCode(element);
        return hash;
    }

    public static String toString(short[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (short element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(int[] array, int value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(int[] array, int from, int to, int value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(int[] a, int[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(int[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (int element : array) hash = 31 * hash + Integer.hashCode(element);
        return hash;
    }

    public static String toString(int[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(long[] array, long value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(long[] array, int from, int to, long value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(long[] a, long[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (a[i] != b[i]) return false;
        }
        return true;
    }

    public static int hashCode(long[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (long element : array) hash = 31 * hash + Long.hashCode(element);
        return hash;
    }

    public static String toString(long[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (long element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(float[] array, float value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(float[] array, int from, int to, float value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(float[] a, float[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (Float.compare(a[i], b[i]) != 0) return false;
        }
        return true;
    }

    public static int hashCode(float[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (float element : array) hash = 31 * hash + Float.hashCode(element);
        return hash;
    }

    public static String toString(float[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (float element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(double[] array, double value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(double[] array, int from, int to, double value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(double[] a, double[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (Double.compare(a[i], b[i]) != 0) return false;
        }
        return true;
    }

    public static int hashCode(double[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (double element : array) hash = 31 * hash + Double.hashCode(element);
        return hash;
    }

    public static String toString(double[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (double element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static void fill(Object[] array, Object value) {
        fill(array, 0, array.length, value);
    }

    public static void fill(Object[] array, int from, int to, Object value) {
        checkRange(array.length, from, to);
        for (int i = from; i < to; i++) array[i] = value;
    }

    public static boolean equals(Object[] a, Object[] b) {
        if (a == null || b == null || a.length != b.length) return a == b;
        for (int i = 0; i < a.length; i++) {
            if (!Objects.equals(a[i], b[i])) return false;
        }
        return true;
    }

    public static int hashCode(Object[] array) {
        if (array == null) return 0;
        int hash = 1;
        for (Object element : array) hash = 31 * hash + Objects.hashCode(element);
        return hash;
    }

    public static String toString(Object[] array) {
        if (array == null) return "null";
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (Object element : array) text.add(String.valueOf(element));
        return text.toString();
    }

    public static boolean[] copyOf(boolean[] array, int length) {
        return copyInto(new boolean[length], array, 0);
    }

    public static boolean[] copyOfRange(boolean[] array, int from, int to) {
        return copyInto(new boolean[rangeLength(from, to)], array, from);
    }

    public static byte[] copyOf(byte[] array, int length) {
        return copyInto(new byte[length], array, 0);
    }

    public static byte[] copyOfRange(byte[] array, int from, int to) {
        return copyInto(new byte[rangeLength(from, to)], array, from);
    }

    public static char[] copyOf(char[] array, int length) {
        return copyInto(new char[length], array, 0);
    }

    public static char[] copyOfRange(char[] array, int from, int to) {
        return copyInto(new char[rangeLength(from, to)], array, from);
    }

    public static short[] copyOf(short[] array, int length) {
        return copyInto(new short[length], array, 0);
    }

    public static short[] copyOfRange(short[] array, int from, int to) {
        return copyInto(new short[rangeLength(from, to)], array, from);
    }

    public static int[] copyOf(int[] array, int length) {
        return copyInto(new int[length], array, 0);
    }

    public static int[] copyOfRange(int[] array, int from, int to) {
        return copyInto(new int[rangeLength(from, to)], array, from);
    }

    public static long[] copyOf(long[] array, int length) {
        return copyInto(new long[length], array, 0);
    }

    public static long[] copyOfRange(long[] array, int from, int to) {
        return copyInto(new long[rangeLength(from, to)], array, from);
    }

    public static float[] copyOf(float[] array, int length) {
        return copyInto(new float[length], array, 0);
    }

    public static float[] copyOfRange(float[] array, int from, int to) {
        return copyInto(new float[rangeLength(from, to)], array, from);
    }

    public static double[] copyOf(double[] array, int length) {
        return copyInto(new double[length], array, 0);
    }

    public static double[] copyOfRange(double[] array, int from, int to) {
        return copyInto(new double[rangeLength(from, to)], array, from);
    }

    public static <T> T[] copyOf(T[] array, int length) {
        return copyInto((T[]) Array.newInstance(array.getClass().getComponentType(), length), array, 0);
    }

    public static <T> T[] copyOfRange(T[] array, int from, int to) {
        return copyInto(
                (T[]) Array.newInstance(array.getClass().getComponentType(), rangeLength(from, to)), array, from);
    }

    private static <A> A copyInto(A target, A source, int from) {
        System.arraycopy(source, from, target, 0, Math.min(Array.getLength(target), Array.getLength(source) - from));
        return target;
    }

    public static void sort(byte[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(byte[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new byte[(to - from) / 2], from, to);
    }

    private static void mergeSort(byte[] array, byte[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Byte.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(byte[] array, byte key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(byte[] array, int from, int to, byte key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Byte.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(char[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(char[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new char[(to - from) / 2], from, to);
    }

    private static void mergeSort(char[] array, char[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] =
                    right < to && Character.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(char[] array, char key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(char[] array, int from, int to, char key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Character.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(short[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(short[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new short[(to - from) / 2], from, to);
    }

    private static void mergeSort(short[] array, short[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Short.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(short[] array, short key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(short[] array, int from, int to, short key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Short.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(int[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(int[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new int[(to - from) / 2], from, to);
    }

    private static void mergeSort(int[] array, int[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Integer.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(int[] array, int key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(int[] array, int from, int to, int key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Integer.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(long[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(long[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new long[(to - from) / 2], from, to);
    }

    private static void mergeSort(long[] array, long[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Long.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(long[] array, long key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(long[] array, int from, int to, long key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Long.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(float[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(float[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new float[(to - from) / 2], from, to);
    }

    private static void mergeSort(float[] array, float[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Float.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(float[] array, float key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(float[] array, int from, int to, float key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Float.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(double[] array) {
        sort(array, 0, array.length);
    }

    public static void sort(double[] array, int from, int to) {
        checkRange(array.length, from, to);
        mergeSort(array, new double[(to - from) / 2], from, to);
    }

    private static void mergeSort(double[] array, double[] spare, int from, int to) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half);
        mergeSort(array, spare, from + half, to);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && Double.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(double[] array, double key) {
        return binarySearch(array, 0, array.length, key);
    }

    public static int binarySearch(double[] array, int from, int to, double key) {
        checkRange(array.length, from, to);
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = Double.compare(array[middle], key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void sort(Object[] array) {
        sort(array, 0, array.length, null);
    }

    public static void sort(Object[] array, int from, int to) {
        sort(array, from, to, null);
    }

    public static <T> void sort(T[] array, Comparator<? super T> order) {
        sort(array, 0, array.length, order);
    }

    public static <T> void sort(T[] array, int from, int to, Comparator<? super T> order) {
        checkRange(array.length, from, to);
        mergeSort(array, (T[]) new Object[(to - from) / 2], from, to, NaturalOrder.<T>ifNull(order));
    }

    /** Stable: of two equal elements the left one is taken first. */
    private static <T> void mergeSort(T[] array, T[] spare, int from, int to, Comparator<? super T> order) {
        int half = (to - from) / 2;
        if (half == 0) return;
        mergeSort(array, spare, from, from + half, order);
        mergeSort(array, spare, from + half, to, order);
        System.arraycopy(array, from, spare, 0, half);
        for (int left = 0, right = from + half; left < half; from++) {
            array[from] = right < to && order.compare(array[right], spare[left]) < 0 ? array[right++] : spare[left++];
        }
    }

    public static int binarySearch(Object[] array, Object key) {
        return binarySearch(array, key, null);
    }

    public static <T> int binarySearch(T[] array, T key, Comparator<? super T> order) {
        return Collections.binarySearch(asList(array), key, order);
    }

    public static void setAll(int[] array, IntUnaryOperator generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsInt(i);
    }

    public static void setAll(long[] array, IntToLongFunction generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsLong(i);
    }

    public static void setAll(double[] array, IntToDoubleFunction generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.applyAsDouble(i);
    }

    public static <T> void setAll(T[] array, IntFunction<? extends T> generator) {
        for (int i = 0; i < array.length; i++) array[i] = generator.apply(i);
    }

    /** An array of any type as nested lists of boxes; anything else as it is. */
    private static Object asNestedLists(Object value, List<Object> enclosing) {
        if (value == null || !value.getClass().isArray()) return value;
        if (enclosing.contains(value)) return "[...]";
        enclosing.add(value);
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < Array.getLength(value); i++) elements.add(asNestedLists(elementAt(value, i), enclosing));
        enclosing.removeLast();
        return elements;
    }

    private static Object elementAt(Object array, int index) {
        if (array instanceof boolean[]) return ((boolean[]) array)[index];
        if (array instanceof byte[]) return ((byte[]) array)[index];
        if (array instanceof char[]) return ((char[]) array)[index];
        if (array instanceof short[]) return ((short[]) array)[index];
        if (array instanceof int[]) return ((int[]) array)[index];
        if (array instanceof long[]) return ((long[]) array)[index];
        if (array instanceof float[]) return ((float[]) array)[index];
        if (array instanceof double[]) return ((double[]) array)[index];
        return ((Object[]) array)[index];
    }

    public static String deepToString(Object[] array) {
        return String.valueOf(asNestedLists(array, new ArrayList<>()));
    }

    public static int deepHashCode(Object[] array) {
        return Objects.hashCode(asNestedLists(array, new ArrayList<>()));
    }

    public static boolean deepEquals(Object[] a, Object[] b) {
        return sameContent(a, b);
    }

    private static boolean sameContent(Object a, Object b) {
        if (a == b || a == null || b == null || !a.getClass().isArray()) return Objects.equals(a, b);
        boolean sameKind = a.getClass() == b.getClass() || (a instanceof Object[] && b instanceof Object[]);
        if (!sameKind || Array.getLength(a) != Array.getLength(b)) return false;
        for (int i = 0; i < Array.getLength(a); i++) {
            if (!sameContent(elementAt(a, i), elementAt(b, i))) return false;
        }
        return true;
    }

    public static IntStream stream(int[] array) {
        return stream(array, 0, array.length);
    }

    public static IntStream stream(int[] array, int from, int to) {
        return IntStream.range(from, to).map(i -> array[i]);
    }

    public static LongStream stream(long[] array) {
        return stream(array, 0, array.length);
    }

    public static LongStream stream(long[] array, int from, int to) {
        return IntStream.range(from, to).mapToLong(i -> array[i]);
    }

    public static DoubleStream stream(double[] array) {
        return stream(array, 0, array.length);
    }

    public static DoubleStream stream(double[] array, int from, int to) {
        return IntStream.range(from, to).mapToDouble(i -> array[i]);
    }

    public static <T> Stream<T> stream(T[] array) {
        return Stream.of(array);
    }
}
