//
import java.net.*;
import java.nio.file.*;
import javax.tools.ToolProvider;

public class Javac {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("javac"), source = folder.resolve("Made.java");
        Files.write(source, "public class Made { public String toString() { return java.util.stream.Stream.of(1, 2).map(n -> n * 2).count() + \" made\"; } }".getBytes());
        System.out.println(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder.toString(), source.toString()));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            System.out.println(loader.loadClass("Made").getConstructor().newInstance());
        }
        System.out.println(java.util.Arrays.hashCode(Files.readAllBytes(folder.resolve("Made.class"))));
        for (Path made : new Path[] {source, folder.resolve("Made.class"), folder}) Files.delete(made);
    }
}
