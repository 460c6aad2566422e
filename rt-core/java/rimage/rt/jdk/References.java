package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.concurrent.ThreadFactory;

/** The collector treats every reference as strong, so none is ever cleared for it, and no thread handles them. */
final class References {
    private References() {}

    @TargetClass(Reference.class)
    static final class Target_Reference {
        @Alias
        Object referent;

        @Substitute
        private boolean refersTo0(Object object) {
            return referent == object;
        }

        @Substitute
        private void clear0() {
            referent = null;
        }

        @Substitute
        private static boolean waitForReferenceProcessing() {
            return false;
        }
    }

    @TargetClass(PhantomReference.class)
    static final class Target_PhantomReference {
        @Substitute
        private boolean refersTo0(Object object) {
            return ((Target_Reference) (Object) this).referent == object;
        }

        @Substitute
        private void clear0() {
            ((Target_Reference) (Object) this).referent = null;
        }
    }

    @TargetClass(className = "jdk.internal.ref.CleanerImpl")
    static final class Target_CleanerImpl {
        /** An action runs only when the program calls {@code clean}. */
        @Substitute
        void start(Cleaner cleaner, ThreadFactory factory) {}
    }

    @TargetClass(className = "java.io.FileCleanable")
    static final class Target_FileCleanable {
        /** The action could never run, and would keep every unclosed stream in the heap. */
        @Substitute
        static void register(FileDescriptor descriptor) {}
    }
}
