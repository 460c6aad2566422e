package rimage.rt.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;

/** Makes the JDK's own file system the default one. */
final class DefaultFileSystem {
    private DefaultFileSystem() {}

    @TargetClass(FileSystems.class)
    static final class Target_FileSystems {
        /** The JDK would first look for a provider named by a property. */
        @Substitute
        static FileSystem getDefault() {
            return Target_DefaultFileSystemProvider.theFileSystem();
        }
    }

    @TargetClass(className = "sun.nio.fs.DefaultFileSystemProvider")
    static final class Target_DefaultFileSystemProvider {
        @Alias
        static native FileSystem theFileSystem();
    }
}
