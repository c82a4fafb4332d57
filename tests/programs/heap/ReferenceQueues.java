// Cleared references reach their queue, once each; an interned string is the same before and after a collection.
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

public class ReferenceQueues {
    static Object kept = new Object();

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> alive = new WeakReference<>(kept, queue), soft = new SoftReference<>(new Object(), queue);
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        String interned = ("a" + args.length).intern();
        System.gc();
        System.out.println("weak: " + (queue.remove() == weak) + " " + weak.get() + " " + weak.enqueue());
        System.out.println("soft and reachable stay: " + (soft.get() != null) + " " + (alive.get() == kept));
        System.out.println("interned: " + (interned == ("a" + args.length).intern()));

        Reference<Object> phantom = new PhantomReference<>(new Object(), queue);
        System.gc();
        System.out.println("phantom: " + phantom.get() + " " + (queue.remove(5000) == phantom));
        System.out.println("by hand: " + alive.enqueue() + " " + (queue.poll() == alive) + " " + alive.get());
        System.out.println("empty: " + queue.poll() + " " + queue.remove(10));
    }
}
