package rimage.rt.resources;

import java.io.IOException;
import java.nio.file.ReadOnlyFileSystemException;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import rimage.rt.Words;

/** A resource's attributes for {@code java.nio.file}. Its creation, access and modification times are the same. */
record ResourceAttributes(Resource resource) implements BasicFileAttributes {
    /** Returns the attributes in a list such as {@code basic:size,isOther}, where {@code *} means all. */
    Map<String, Object> named(String list) {
        int colon = list.indexOf(':');
        if (colon >= 0 && !list.startsWith("basic:")) {
            throw new UnsupportedOperationException("View '" + list.substring(0, colon) + "' not available");
        }
        Map<String, Object> all = new HashMap<>(Map.of("size", size(), "lastModifiedTime", lastModifiedTime(),
                "lastAccessTime", lastAccessTime(), "creationTime", creationTime(), "isRegularFile", isRegularFile(),
                "isDirectory", isDirectory(), "isSymbolicLink", isSymbolicLink(), "isOther", isOther()));
        all.put("fileKey", fileKey());
        Map<String, Object> chosen = new HashMap<>();
        for (String name : Words.of(list.substring(colon + 1), ',')) {
            if (name.equals("*")) {
                chosen.putAll(all);
            } else if (all.containsKey(name)) {
                chosen.put(name, all.get(name));
            } else {
                throw new IllegalArgumentException("'" + name + "' not recognized");
            }
        }
        return chosen;
    }

    @Override
    public long size() {
        return resource.size();
    }

    @Override
    public FileTime lastModifiedTime() {
        return FileTime.fromMillis(resource.lastModified());
    }

    @Override
    public FileTime lastAccessTime() {
        return lastModifiedTime();
    }

    @Override
    public FileTime creationTime() {
        return lastModifiedTime();
    }

    @Override
    public boolean isDirectory() {
        return resource.isFolder();
    }

    @Override
    public boolean isRegularFile() {
        return !isDirectory();
    }

    @Override
    public boolean isSymbolicLink() {
        return false;
    }

    @Override
    public boolean isOther() {
        return false;
    }

    @Override
    public Object fileKey() {
        return null;
    }

    record View(ResourcePath path) implements BasicFileAttributeView {
        @Override
        public String name() {
            return "basic";
        }

        @Override
        public BasicFileAttributes readAttributes() throws IOException {
            return new ResourceAttributes(path.resource());
        }

        @Override
        public void setTimes(FileTime modified, FileTime accessed, FileTime created) {
            throw new ReadOnlyFileSystemException();
        }
    }
}
