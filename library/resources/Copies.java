package rimage.rt.resources;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import rimage.rt.Parts;
import rimage.rt.reflect.Tables;

/**
 * Gives {@code file} URLs to the class path's resources. A library that scans the class path can list a jar and a
 * folder, and skips any other kind of URL. Some others refuse to open one. So a resource is copied to a private
 * temporary folder when its URL is asked for, and deleted when the run ends.
 */
final class Copies {
    private static File root;

    private Copies() {}

    /** Returns null for a file that has no copy. A file can do without, but a scan would silently find nothing. */
    static synchronized URL url(Resource resource) {
        try {
            if (resource.isFolder()) {
                copyFolder(resource);
            } else if (Parts.fileCopies) {
                copy(resource);
            }
            return root != null && fileOf(resource).exists() ? fileOf(resource).toURI().toURL() : null;
        } catch (IOException cause) {
            if (!resource.isFolder()) {
                return null;
            }
            throw new UncheckedIOException("Cannot copy the class path's folder " + resource.name()
                    + " for scanning. Set java.io.tmpdir to a writable folder", cause);
        }
    }

    private static File fileOf(Resource resource) throws IOException {
        if (root == null) {
            root = Files.createTempDirectory("resources").toFile();
            root.deleteOnExit();
        }
        return new File(root, resource.entry() + "/" + resource.name());
    }

    private static void copyFolder(Resource folder) throws IOException {
        String prefix = folder.name().isEmpty() ? "" : folder.name() + "/";
        for (Resource resource : Tables.resources) {
            if (resource == folder || resource.entry() == folder.entry() && resource.name().startsWith(prefix)) {
                copy(resource);
            }
        }
    }

    /** A name that would lead out of the entry's folder is skipped, as a class loader would never find it. */
    private static void copy(Resource resource) throws IOException {
        File file = fileOf(resource);
        if (!resource.isOnClassPath() || ("/" + resource.name() + "/").contains("/../") || file.exists()) {
            return;
        }
        if (resource.isFolder()) {
            makeFolder(file);
            return;
        }
        makeFolder(file.getParentFile());
        file.deleteOnExit();
        try (InputStream in = resource.stream(); OutputStream out = new FileOutputStream(file)) {
            in.transferTo(out);
        } catch (IOException incomplete) {
            file.delete();
            throw incomplete;
        }
        file.setLastModified(resource.lastModified());
    }

    private static void makeFolder(File folder) throws IOException {
        if (!folder.isDirectory()) {
            makeFolder(folder.getParentFile());
            Files.createDirectory(folder.toPath());
            folder.deleteOnExit();
        }
    }
}
