// guava.jar
import com.google.common.base.*;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.eventbus.*;
import com.google.common.hash.*;
import com.google.common.io.BaseEncoding;
import com.google.common.reflect.TypeToken;
import com.google.common.util.concurrent.*;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class Guava {
    @Subscribe public void on(String event) { System.out.println("event " + event); }

    public static void main(String[] args) throws Exception {
        Multimap<Integer, String> byLength = Multimaps.index(Splitter.on(',').trimResults().split("a, bb ,cc,ddd"), String::length);
        System.out.println(byLength + " " + ImmutableSortedSet.of(3, 1, 2) + " " + TreeMultiset.create(Lists.charactersOf("banana")));
        LoadingCache<Integer, Integer> squares = CacheBuilder.newBuilder().maximumSize(3).weakValues().recordStats().build(CacheLoader.from(n -> n * n));
        for (int i = 0; i < 10; i++) squares.get(i % 2);
        System.out.println(squares.stats().hitCount());
        System.out.println(Hashing.murmur3_128().hashString("hotglass", StandardCharsets.UTF_8) + " " + Hashing.sha256().hashLong(7));
        System.out.println(BaseEncoding.base32().encode(new byte[] {1, 2, 3}) + " " + new TypeToken<Map<String, List<int[]>>>() {});
        EventBus bus = new EventBus();
        bus.register(new Guava());
        bus.post("one");
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(3));
        ListenableFuture<List<Integer>> all = Futures.allAsList(pool.submit(() -> 1), pool.submit(() -> 2), Futures.immediateFuture(3));
        System.out.println(Futures.transform(all, Object::toString, MoreExecutors.directExecutor()).get());
        RateLimiter.create(1000).acquire(3);
        System.out.println(MoreExecutors.shutdownAndAwaitTermination(pool, 10, TimeUnit.SECONDS));
    }
}
