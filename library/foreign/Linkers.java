package rimage.rt.foreign;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.NoSuchElementException;
import java.util.Optional;
import jdk.internal.foreign.CABI;
import jdk.internal.foreign.SystemLookup;
import jdk.internal.foreign.Utils;
import jdk.internal.foreign.abi.ABIDescriptor;
import jdk.internal.foreign.abi.AbstractLinker.UpcallStubFactory;
import jdk.internal.foreign.abi.CallingSequence;
import jdk.internal.foreign.abi.DowncallLinker;
import jdk.internal.foreign.abi.SharedUtils;
import jdk.internal.foreign.abi.UpcallLinker;
import jdk.internal.foreign.abi.UpcallStubs;
import jdk.internal.foreign.abi.aarch64.linux.LinuxAArch64Linker;
import jdk.internal.foreign.abi.aarch64.macos.MacOsAArch64Linker;
import jdk.internal.foreign.abi.x64.sysv.SysVx64Linker;
import rimage.rt.Builder;

/** Puts {@link Downcall}, {@link Upcall} and {@link Symbols} beneath the JDK's linkers, in place of HotSpot's stubs. */
final class Linkers {
    private Linkers() {}

    private record Lookup(boolean isStandard) implements SymbolLookup {
        @Override
        public Optional<MemorySegment> find(String name) {
            Builder.refuse("looks for a native symbol");
            long address = Utils.containsNullChars(name) ? 0
                    : isStandard ? Symbols.standard(name) : JniLibraries.find(name);
            return address == 0 ? Optional.empty() : Optional.of(MemorySegment.ofAddress(address));
        }

        /**
         * Explains that a static image has no C library, since the failure would otherwise look like a misspelt name.
         */
        @Override
        public MemorySegment findOrThrow(String name) {
            Optional<MemorySegment> found = find(name);
            if (found.isEmpty()) {
                throw new NoSuchElementException("Symbol not found: " + name
                        + (Native.LOADS_LIBRARIES
                                ? "" : ". A static image has only what --link gives it: " + Native.FIX));
            }
            return found.get();
        }
    }

    private record Factory(CallingSequence sequence) implements UpcallStubFactory {
        @Override
        public MemorySegment makeStub(MethodHandle target, Arena arena) {
            return Target_UpcallStubs.makeUpcall(Upcall.makeStub(target, sequence), arena);
        }
    }

    @TargetClass(SharedUtils.class)
    static final class Target_SharedUtils {
        /** The original would make the linkers of all platforms reachable. */
        @Substitute
        static Linker getSystemLinker() {
            return Native.IS_X86 ? SysVx64Linker.getInstance()
                    : Native.IS_APPLE ? MacOsAArch64Linker.getInstance() : LinuxAArch64Linker.getInstance();
        }
    }

    @TargetClass(CABI.class)
    static final class Target_CABI {
        @Substitute
        private static CABI computeCurrent() {
            return Native.IS_X86 ? CABI.SYS_V : Native.IS_APPLE ? CABI.MAC_OS_AARCH_64 : CABI.LINUX_AARCH_64;
        }
    }

    @TargetClass(DowncallLinker.class)
    static final class Target_DowncallLinker {
        @Alias
        private CallingSequence callingSequence;

        /**
         * This initializer, like that of {@code UpcallLinker}, makes handles for the JDK's own binding interpreter,
         * which is unused.
         */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        MethodHandle getBoundMethodHandle() {
            return Downcall.handle(callingSequence);
        }
    }

    @TargetClass(UpcallLinker.class)
    static final class Target_UpcallLinker {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static UpcallStubFactory makeFactory(MethodType targetType, ABIDescriptor abi, CallingSequence sequence) {
            return new Factory(sequence);
        }
    }

    @TargetClass(UpcallStubs.class)
    static final class Target_UpcallStubs {
        @Alias
        static native MemorySegment makeUpcall(long entry, Arena arena);

        @Substitute
        private static void registerNatives() {}

        @Substitute
        private static boolean freeUpcallStub0(long address) {
            return Upcall.freeStub(address);
        }
    }

    @TargetClass(SystemLookup.class)
    static final class Target_SystemLookup {
        @Substitute
        private static SymbolLookup makeSystemLookup() {
            return new Lookup(true);
        }

        public MemorySegment findOrThrow(String name) {
            return new Lookup(true).findOrThrow(name);
        }
    }

    @TargetClass(SymbolLookup.class)
    static final class Target_SymbolLookup {
        @Substitute
        static SymbolLookup loaderLookup() {
            return new Lookup(false);
        }
    }

    @TargetClass(className = "jdk.internal.loader.RawNativeLibraries$RawNativeLibraryImpl")
    static final class Target_RawNativeLibrary {
        @Alias
        String name;

        @Alias
        long handle;

        @Substitute
        boolean open() {
            Builder.refuse("loads a native library");
            try {
                handle = Symbols.open(name);
                return true;
            } catch (UnsatisfiedLinkError failure) {
                if (Native.LOADS_LIBRARIES) {
                    return false;
                }
                throw new IllegalArgumentException("Cannot open library: " + name + ". " + failure.getMessage());
            }
        }

        @Substitute
        long find(String symbol) {
            return Symbols.inLibrary(handle, symbol);
        }

        @Substitute
        void close() {
            Symbols.close(handle);
        }
    }
}
