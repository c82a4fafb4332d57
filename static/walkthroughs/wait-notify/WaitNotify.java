public class WaitNotify {
    public static void main(String[] args) throws Exception {
        Mailbox mailbox = new Mailbox();
        Thread reader = new Thread(() -> mailbox.take(), "reader");
        Thread writer = new Thread(() -> mailbox.put("hello"), "writer");
        reader.start();
        Thread.sleep(10); // reader gets there first
        writer.start();
    }
}

class Mailbox {
    private String letter;

    String take() {
        synchronized (this) {
            try {
                while (letter == null) {
                    wait();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return letter;
        }
    }

    void put(String text) {
        synchronized (this) {
            letter = text;
            notify();
        }
    }
}
