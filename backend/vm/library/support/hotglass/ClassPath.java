package hotglass;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Describes an entry of the class path, for the classes that the VM has loaded from it by itself. */
final class ClassPath {
    private ClassPath() {}

    static CodeSource codeSource(String path) throws IOException {
        URL location = new File(path).toURI().toURL();
        return new CodeSource(location, (CodeSigner[]) null);
    }

    /** Null for a folder, or a jar that has none. */
    static Manifest manifest(String path) throws IOException {
        if (!new File(path).isFile()) return null;
        try (JarFile jar = new JarFile(path, false)) {
            return jar.getManifest();
        }
    }
}
