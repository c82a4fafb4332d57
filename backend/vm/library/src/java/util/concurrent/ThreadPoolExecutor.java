package java.util.concurrent;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** A pool that fills up to its core size, then queues tasks, then grows to its maximum, then rejects. */
public class ThreadPoolExecutor extends AbstractExecutorService {
    private final int coreSize;
    private final int maximumSize;
    private final long keepAliveNanos;
    private final BlockingQueue<Runnable> queue;
    private final ThreadFactory factory;
    private volatile RejectedExecutionHandler rejection;

    /** Guards all changes of the fields below, and of the workers' fields. */
    final ReentrantLock lock = new ReentrantLock();
    private final ArrayList<Worker> workers = new ArrayList<>();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutdown;
    private volatile boolean stopped;
    private int largestSize;
    private long completedTasks;

    public ThreadPoolExecutor(
            int coreSize, int maximumSize, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        this(coreSize, maximumSize, keepAlive, unit, queue, Executors.defaultThreadFactory(), new AbortPolicy());
    }

    public ThreadPoolExecutor(int coreSize, int maximumSize, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, ThreadFactory factory) {
        this(coreSize, maximumSize, keepAlive, unit, queue, factory, new AbortPolicy());
    }

    public ThreadPoolExecutor(int coreSize, int maximumSize, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, RejectedExecutionHandler rejection) {
        this(coreSize, maximumSize, keepAlive, unit, queue, Executors.defaultThreadFactory(), rejection);
    }

    public ThreadPoolExecutor(int coreSize, int maximumSize, long keepAlive, TimeUnit unit,
            BlockingQueue<Runnable> queue, ThreadFactory factory, RejectedExecutionHandler rejection) {
        if (coreSize < 0 || maximumSize <= 0 || maximumSize < coreSize || keepAlive < 0)
            throw new IllegalArgumentException();
        this.coreSize = coreSize;
        this.maximumSize = maximumSize;
        keepAliveNanos = unit.toNanos(keepAlive);
        this.queue = Objects.requireNonNull(queue);
        this.factory = Objects.requireNonNull(factory);
        this.rejection = Objects.requireNonNull(rejection);
    }

    public void execute(Runnable task) {
        if (!admit(Objects.requireNonNull(task), true)) reject(task);
    }

    final void reject(Runnable task) {
        rejection.rejectedExecution(task, this);
    }

    /** False if the pool cannot take the task. A task that must wait for its time may not bypass the queue. */
    final boolean admit(Runnable task, boolean mayBypassQueue) {
        lock.lock();
        try {
            if (shutdown) return false;
            if (mayBypassQueue && workers.size() < coreSize) {
                addWorker(task);
            } else if (queue.offer(task)) {
                if (workers.size() < Math.max(1, coreSize)) addWorker(null);
            } else if (workers.size() < maximumSize) {
                addWorker(task);
            } else {
                return false;
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void addWorker(Runnable firstTask) {
        Worker worker = new Worker(firstTask);
        worker.thread.start();
        workers.add(worker);
        largestSize = Math.max(largestSize, workers.size());
    }

    public void shutdown() {
        lock.lock();
        try {
            shutdown = true;
            wakeIdleWorkers();
        } finally {
            lock.unlock();
        }
    }

    public List<Runnable> shutdownNow() {
        lock.lock();
        try {
            shutdown = true;
            stopped = true;
            List<Runnable> neverRun = new ArrayList<>();
            for (Runnable task : queue) {
                if (queue.remove(task)) neverRun.add(task);
            }
            for (Worker worker : workers) worker.thread.interrupt();
            wakeIdleWorkers();
            return neverRun;
        } finally {
            lock.unlock();
        }
    }

    /** After a shutdown: lets idle workers see that nothing is left, and ends the pool when all have gone. */
    final void wakeIdleWorkers() {
        lock.lock();
        try {
            if (!shutdown || isTerminated()) return;
            for (Worker worker : workers) {
                if (!worker.busy) worker.thread.interrupt();
            }
            if (workers.isEmpty()) {
                try {
                    terminated();
                } finally {
                    terminated.countDown();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    public boolean isShutdown() {
        return shutdown;
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean awaitTermination(long time, TimeUnit unit) throws InterruptedException {
        return isTerminated() || terminated.await(time, unit);
    }

    public int getCorePoolSize() {
        return coreSize;
    }

    public int getMaximumPoolSize() {
        return maximumSize;
    }

    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        rejection = Objects.requireNonNull(handler);
    }

    public int getPoolSize() {
        lock.lock();
        try {
            return workers.size();
        } finally {
            lock.unlock();
        }
    }

    public int getLargestPoolSize() {
        lock.lock();
        try {
            return largestSize;
        } finally {
            lock.unlock();
        }
    }

    public long getCompletedTaskCount() {
        lock.lock();
        try {
            return completedTasks;
        } finally {
            lock.unlock();
        }
    }

    public long getTaskCount() {
        lock.lock();
        try {
            return completedTasks + getActiveCount() + queue.size();
        } finally {
            lock.unlock();
        }
    }

    public int getActiveCount() {
        lock.lock();
        try {
            int active = 0;
            for (Worker worker : workers) {
                if (worker.busy) active++;
            }
            return active;
        } finally {
            lock.unlock();
        }
    }

    // Three hooks for subclasses.
    protected void beforeExecute(Thread thread, Runnable task) {}

    protected void afterExecute(Runnable task, Throwable failure) {}

    protected void terminated() {}

    /** One thread of the pool. */
    private final class Worker implements Runnable {
        final Thread thread;
        boolean busy;
        private Runnable firstTask;

        Worker(Runnable firstTask) {
            this.firstTask = firstTask;
            busy = firstTask != null;
            thread = factory.newThread(this);
        }

        public void run() {
            Runnable task = firstTask;
            firstTask = null;
            try {
                if (task == null) task = nextTask();
                for (; task != null; task = nextTask()) runTask(task);
            } catch (Throwable failure) {
                retire(true);
                throw failure;
            }
        }

        private void runTask(Runnable task) {
            lock.lock();
            try {
                busy = true;
                // An interrupt that was meant to end the idle wait must not reach the task.
                Thread.interrupted();
                if (stopped) thread.interrupt();
            } finally {
                lock.unlock();
            }
            beforeExecute(thread, task);
            Throwable failure = null;
            try {
                task.run();
            } catch (Throwable thrown) {
                failure = thrown;
                throw thrown;
            } finally {
                afterExecute(task, failure);
                lock.lock();
                try {
                    busy = false;
                    completedTasks++;
                } finally {
                    lock.unlock();
                }
            }
        }

        /** Null once the worker has retired. */
        private Runnable nextTask() {
            boolean timedOut = false;
            while (true) {
                boolean surplus;
                lock.lock();
                try {
                    surplus = workers.size() > coreSize;
                    boolean dispensable = surplus && timedOut && (workers.size() > 1 || queue.isEmpty());
                    if (stopped || dispensable || (shutdown && queue.isEmpty())) {
                        retire(false);
                        return null;
                    }
                } finally {
                    lock.unlock();
                }
                try {
                    Runnable task = surplus ? queue.poll(keepAliveNanos, TimeUnit.NANOSECONDS) : queue.take();
                    if (task != null) return task;
                    timedOut = true;
                } catch (InterruptedException lookAgain) {
                    timedOut = false;
                }
            }
        }

        private void retire(boolean failed) {
            lock.lock();
            try {
                workers.remove(this);
                if (failed && !stopped) addWorker(null);
                wakeIdleWorkers();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Throws at the caller. */
    public static class AbortPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            throw new RejectedExecutionException("Task " + task + " rejected from " + pool);
        }
    }

    /** Runs the task in the caller's thread. */
    public static class CallerRunsPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (!pool.isShutdown()) task.run();
        }
    }

    /** Drops the task. */
    public static class DiscardPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {}
    }

    /** Drops the task that has waited longest, and tries again. */
    public static class DiscardOldestPolicy implements RejectedExecutionHandler {
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            if (pool.isShutdown()) return;
            pool.getQueue().poll();
            pool.execute(task);
        }
    }
}
