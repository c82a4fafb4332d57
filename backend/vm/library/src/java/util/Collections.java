package java.util;

import jdk.internal.util.KeySet;

/** Algorithms on collections, and wrappers around them. */
public final class Collections {
    private Collections() {}

    public static <T extends Comparable<? super T>> void sort(List<T> list) {
        list.sort(null);
    }

    public static <T> void sort(List<T> list, Comparator<? super T> order) {
        list.sort(order);
    }

    public static <T> int binarySearch(List<? extends Comparable<? super T>> list, T key) {
        return Collections.<Object>binarySearch(list, key, null);
    }

    public static <T> int binarySearch(List<? extends T> list, T key, Comparator<? super T> order) {
        int from = 0;
        int to = list.size();
        while (from < to) {
            int middle = (from + to - 1) >>> 1;
            int side = NaturalOrder.<T>ifNull(order).compare(list.get(middle), key);
            if (side == 0) return middle;
            if (side < 0) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return -from - 1;
    }

    public static void swap(List<?> list, int i, int j) {
        List<Object> any = (List<Object>) list;
        any.set(i, any.set(j, any.get(i)));
    }

    public static void reverse(List<?> list) {
        for (int low = 0, high = list.size() - 1; low < high; low++, high--) swap(list, low, high);
    }

    public static void shuffle(List<?> list) {
        shuffle(list, new Random());
    }

    public static void shuffle(List<?> list, Random random) {
        for (int last = list.size() - 1; last > 0; last--) swap(list, last, random.nextInt(last + 1));
    }

    public static void rotate(List<?> list, int distance) {
        Object[] before = list.toArray();
        for (int i = 0; i < before.length; i++)
            ((List<Object>) list).set(Math.floorMod((long) i + distance, before.length), before[i]);
    }

    public static <T> void fill(List<? super T> list, T value) {
        for (int i = 0; i < list.size(); i++) list.set(i, value);
    }

    public static <T> void copy(List<? super T> target, List<? extends T> source) {
        if (source.size() > target.size()) throw new IndexOutOfBoundsException("Source does not fit in dest");
        for (int i = 0; i < source.size(); i++) target.set(i, source.get(i));
    }

    public static <T extends Object & Comparable<? super T>> T min(Collection<? extends T> elements) {
        return min(elements, null);
    }

    public static <T> T min(Collection<? extends T> elements, Comparator<? super T> order) {
        Iterator<? extends T> cursor = elements.iterator();
        T best = cursor.next();
        while (cursor.hasNext()) {
            T element = cursor.next();
            if (NaturalOrder.<T>ifNull(order).compare(element, best) < 0) best = element;
        }
        return best;
    }

    public static <T extends Object & Comparable<? super T>> T max(Collection<? extends T> elements) {
        return max(elements, null);
    }

    public static <T> T max(Collection<? extends T> elements, Comparator<? super T> order) {
        Iterator<? extends T> cursor = elements.iterator();
        T best = cursor.next();
        while (cursor.hasNext()) {
            T element = cursor.next();
            if (NaturalOrder.<T>ifNull(order).compare(element, best) > 0) best = element;
        }
        return best;
    }

    public static int frequency(Collection<?> elements, Object wanted) {
        int count = 0;
        for (Object element : elements) {
            if (Objects.equals(wanted, element)) count++;
        }
        return count;
    }

    public static boolean disjoint(Collection<?> a, Collection<?> b) {
        for (Object element : a) {
            if (b.contains(element)) return false;
        }
        return true;
    }

    public static <T> boolean addAll(Collection<? super T> target, T... elements) {
        return target.addAll(Arrays.asList(elements));
    }

    public static <T> Comparator<T> reverseOrder() {
        return reverseOrder(null);
    }

    public static <T> Comparator<T> reverseOrder(Comparator<T> order) {
        Comparator<? super T> forward = NaturalOrder.<T>ifNull(order);
        return new Comparator<T>() {
            public int compare(T a, T b) {
                return forward.compare(b, a);
            }
        };
    }

    public static <T> List<T> emptyList() {
        return List.of();
    }

    public static <T> Set<T> emptySet() {
        return Set.of();
    }

    public static <K, V> Map<K, V> emptyMap() {
        return Map.of();
    }

    public static <T> Iterator<T> emptyIterator() {
        return Collections.<T>emptyList().iterator();
    }

    public static <T> List<T> singletonList(T element) {
        return nCopies(1, element);
    }

    public static <T> Set<T> singleton(T element) {
        return unmodifiableSet(new HashSet<T>(singletonList(element)));
    }

    public static <K, V> Map<K, V> singletonMap(K key, V value) {
        Map<K, V> map = new HashMap<>();
        map.put(key, value);
        return unmodifiableMap(map);
    }

    public static <T> List<T> nCopies(int count, T element) {
        if (count < 0) throw new IllegalArgumentException("List length = " + count);
        return new AbstractList<T>() {
            public int size() {
                return count;
            }
            public T get(int index) {
                Objects.checkIndex(index, count);
                return element;
            }
        };
    }

    public static <T> Enumeration<T> enumeration(Collection<T> elements) {
        Iterator<T> cursor = elements.iterator();
        return new Enumeration<T>() {
            public boolean hasMoreElements() {
                return cursor.hasNext();
            }
            public T nextElement() {
                return cursor.next();
            }
        };
    }

    public static <T> ArrayList<T> list(Enumeration<T> elements) {
        ArrayList<T> list = new ArrayList<>();
        while (elements.hasMoreElements()) list.add(elements.nextElement());
        return list;
    }

    public static <T> Set<T> newSetFromMap(Map<T, Boolean> empty) {
        if (!empty.isEmpty()) throw new IllegalArgumentException("Map is non-empty");
        return new KeySet<T, Boolean>(empty) {
            public boolean add(T element) {
                return map.put(element, Boolean.TRUE) == null;
            }
            public boolean remove(Object element) {
                return map.remove(element) != null;
            }
        };
    }

    public static <T> Collection<T> unmodifiableCollection(Collection<? extends T> source) {
        return new UnmodifiableCollection<>((Collection<T>) Objects.requireNonNull(source));
    }

    public static <T> Collection<T> synchronizedCollection(Collection<T> source) {
        return new SynchronizedCollection<>(Objects.requireNonNull(source), null);
    }

    public static <T> List<T> unmodifiableList(List<? extends T> source) {
        return new UnmodifiableList<>((List<T>) Objects.requireNonNull(source));
    }

    public static <T> List<T> synchronizedList(List<T> source) {
        return new SynchronizedList<>(Objects.requireNonNull(source), null);
    }

    public static <T> Set<T> unmodifiableSet(Set<? extends T> source) {
        return new UnmodifiableSet<>((Set<T>) Objects.requireNonNull(source));
    }

    public static <T> Set<T> synchronizedSet(Set<T> source) {
        return new SynchronizedSet<>(Objects.requireNonNull(source), null);
    }

    public static <K, V> Map<K, V> unmodifiableMap(Map<? extends K, ? extends V> source) {
        return new UnmodifiableMap<>((Map<K, V>) Objects.requireNonNull(source));
    }

    public static <K, V> Map<K, V> synchronizedMap(Map<K, V> source) {
        return new SynchronizedMap<>(Objects.requireNonNull(source));
    }
}
