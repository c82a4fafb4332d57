import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.zip.*;

/** Files, channels and zip streams, with what each throws. It leaves nothing behind. */
public class FilesInMemory {
    static void show(String name, Callable<Object> step) {
        try {
            System.out.println(name + " " + step.call());
        } catch (Exception e) {
            System.out.println(name + " " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("files"), text = folder.resolve("a.txt"), copy = folder.resolve("b.txt");
        Files.write(text, Arrays.asList("one", "two"));
        try (Writer more = new FileWriter(text.toFile(), true)) {
            more.write("three\n");
        }
        show("lines", () -> Files.readAllLines(text) + " " + text.toFile().length());
        show("copy", () -> Files.size(Files.copy(text, copy, StandardCopyOption.COPY_ATTRIBUTES)));
        show("copy again", () -> Files.copy(text, copy));
        Files.move(copy, Files.createDirectories(folder.resolve("x/y")).resolve("c.txt"));
        show("walk", () -> Files.walk(folder).map(folder::relativize).sorted().collect(Collectors.toList()));
        show("delete a full folder", () -> Files.deleteIfExists(folder.resolve("x")));
        show("read nothing", () -> Files.readAllBytes(copy));
        show("open a folder", () -> new FileReader(folder.toFile()));
        show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(text, FileTime.fromMillis(1234567890000L))));
        try (RandomAccessFile file = new RandomAccessFile(copy.toFile(), "rw"); FileChannel channel = file.getChannel()) {
            file.seek(20);
            file.writeUTF("hi");
            file.setLength(22);
            show("cut", () -> file.length() + " " + file.getFilePointer());
            channel.position(0).write(new ByteBuffer[] {ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.wrap(new byte[] {3})});
            show("map", () -> channel.map(FileChannel.MapMode.READ_ONLY, 1, 5).getShort());
        }
        try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream(copy.toFile()))) {
            byte[] content = new byte[600_000];
            for (int i = 0; i < content.length; i += 997) content[i] = (byte) i;
            zip.putNextEntry(new ZipEntry("big"));
            zip.write(content);
        }
        try (ZipFile zip = new ZipFile(copy.toFile())) {
            CheckedInputStream big = new CheckedInputStream(zip.getInputStream(zip.getEntry("big")), new Adler32());
            while (big.read(new byte[400_000]) > 0) {}
            show("zip", () -> zip.getEntry("big").getCrc() + " " + big.getChecksum().getValue());
        }
        Inflater broken = new Inflater();
        broken.setInput(new byte[] {1, 2, 3, 4});
        show("inflate", () -> broken.inflate(new byte[9]));
        Files.walk(folder).sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        show("left", () -> Files.exists(folder));
    }
}
