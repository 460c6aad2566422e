// build: --target x86_64-unknown-linux-gnu --enable-native-access ALL-UNNAMED
// java: --enable-native-access=ALL-UNNAMED
import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

public class Foreign {
    static final class C {
        static final MethodHandle ABS = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().find("abs").orElseThrow(),
                        FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("downcall-abs", 1000, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++) s += (int) C.ABS.invokeExact(500 - i);
            return s;
        });
        Harness.add("segment-int-access", 4096, () -> {
            MemorySegment m = Harness.closing(Arena.ofConfined()).allocate(ValueLayout.JAVA_INT, 4096);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) m.setAtIndex(ValueLayout.JAVA_INT, i, i * 3);
                for (int i = 0; i < n; i++) s += m.getAtIndex(ValueLayout.JAVA_INT, i);
                return s;
            };
        });
        Harness.run(args);
    }
}
