public class StrandedMonitor {
    static final Task task = new Task();
    static final Task[] queue = {task};

    public static void main(String[] args) {
        new Thread(task::await, "waiter").start();
        new Thread(() -> take().complete(), "worker").start();
    }

    static Task take() {
        synchronized (queue) {
            return queue[0];
        }
    }
}

/** Waits and completes as a ForkJoinTask does. */
class Task {
    private boolean done;

    void await() {
        synchronized (this) {
            try {
                while (!done) wait();
            } catch (InterruptedException e) {
                return;
            }
        }
        System.out.println("the task is done");
    }

    void complete() {
        synchronized (this) {
            done = true;
            notifyAll();
        }
    }
}
