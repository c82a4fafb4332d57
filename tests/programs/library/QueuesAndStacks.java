import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.StringJoiner;

/** Deques, heaps and stacks. */
public class QueuesAndStacks {
    public static void main(String[] args) throws Exception {
        exercise(new ArrayDeque<>());
        exercise(new LinkedList<>());
        PriorityQueue<Integer> heap = new PriorityQueue<>(List.of(9, 4, 7, 1, 8, 2));
        heap.add(3);
        heap.add(0);
        heap.remove(4);
        show(heap);
        List<Integer> drained = new ArrayList<>();
        while (!heap.isEmpty()) drained.add(heap.poll());
        show(drained, heap.peek());
        Stack<String> stack = new Stack<>();
        stack.push("a");
        stack.push("b");
        show(stack.toString(), stack.search("a"), stack.pop(), stack.peek(), stack.pop(), stack.empty());
        fails(() -> stack.pop());
    }

    static void exercise(Deque<Integer> deque) {
        for (int i = 0; i < 20; i++) {
            if (i % 2 == 0) {
                deque.push(i);
            } else {
                deque.offer(i);
            }
        }
        show(deque.pollFirst(), deque.pollLast(), deque.peek(), deque.getLast(), deque.removeFirstOccurrence(4),
                deque.contains(5));
        deque.removeIf(n -> n % 3 == 0);
        show(deque, deque.descendingIterator().next());
        deque.clear();
        show(deque.poll(), deque.peekLast());
        fails(() -> deque.pop());
    }

    interface Action {
        void run() throws Exception;
    }

    static void fails(Action action) {
        try {
            action.run();
            show("no exception");
        } catch (Exception expected) {
            show(expected);
        }
    }

    static void show(Object... values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) line.add(String.valueOf(value));
        System.out.println(line);
    }
}
