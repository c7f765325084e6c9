package io.fuseline;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Loads the native libraries out of the jar.
 *
 * <p>A process can hold only one Go runtime, and the JVM binds a JNI library to one class loader. So the core is
 * extracted once for the process, and each class loader loads a copy of the shim from beside it.
 */
final class Library {
    private static final String CORE = "libfuseline.so";
    private static final String SHIM = "libfuseline_jni.so";

    private Library() {}

    static void load() {
        try {
            Path copy = Files.createTempFile(extractCore(), "shim", ".so");
            try (InputStream shim = open(SHIM)) {
                Files.copy(shim, copy, StandardCopyOption.REPLACE_EXISTING);
                System.load(copy.toString());
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (IOException e) {
            throw new UnsatisfiedLinkError("Fuseline's native library could not be extracted: " + e);
        }
    }

    /** Returns the folder of the core. System properties are the one thing that all class loaders share. */
    private static Path extractCore() throws IOException {
        String hash;
        try (InputStream text = open(CORE + ".sha256")) {
            hash = new String(text.readNBytes(16), StandardCharsets.US_ASCII);
        }

        String property = "io.fuseline.core." + hash;
        synchronized (System.class) {
            String known = System.getProperty(property);
            if (known != null && Files.exists(Path.of(known, CORE))) {
                return Path.of(known);
            }

            Path folder = Files.createTempDirectory("fuseline-" + hash + "-").toAbsolutePath();
            folder.toFile().deleteOnExit();
            folder.resolve(CORE).toFile().deleteOnExit();
            try (InputStream core = open(CORE)) {
                Files.copy(core, folder.resolve(CORE));
            }
            System.setProperty(property, folder.toString());
            return folder;
        }
    }

    private static InputStream open(String name) {
        String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
        InputStream stream = Library.class.getResourceAsStream(platform + "/" + name);
        if (stream == null) {
            throw new UnsatisfiedLinkError("This jar has no Fuseline library for " + platform + ".");
        }
        return stream;
    }
}
