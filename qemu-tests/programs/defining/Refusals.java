// Checks the errors of classes that are malformed, ill typed, or do not fit the classes that they use.
// stress: 499
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;

public class Refusals {
    public static class Open {
        public int visible;
        private int secret;
        public static final int FIXED = Integer.parseInt("1");
        public final void last() {}
        protected void guarded() {}
    }

    public sealed interface Closed permits Only {}

    record Only() implements Closed {}

    public static class Shared {}

    public static class Taker { public static void take(Shared shared) {} }

    static class Loader extends ClassLoader {
        Loader() { super(Refusals.class.getClassLoader()); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    static final ClassDesc OPEN = ClassDesc.of("Refusals$Open"), SELF = ClassDesc.of("Made");

    static byte[] made(ClassDesc name, Consumer<ClassBuilder> body) {
        return ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(name, type -> body.accept(type.withFlags(ACC_PUBLIC)));
    }

    static byte[] running(Consumer<CodeBuilder> code) {
        return made(SELF, type -> type.withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC, code));
    }

    static void attempt(String what, Loader loader, String name, byte[] bytes) throws Exception {
        Throwable failure = null;
        try {
            loader.define(name, bytes).getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            failure = e.getCause();
        } catch (LinkageError | SecurityException e) {
            failure = e;
        }
        boolean isOwnWording = failure instanceof VerifyError || failure instanceof ClassFormatError || failure.getClass() == LinkageError.class;
        System.out.println(what + ": " + (isOwnWording ? failure.getClass() : failure.toString().replaceAll("@\\w+", "")));
    }

    static void attempt(String what, byte[] bytes) throws Exception { attempt(what, new Loader(), null, bytes); }

    public static void main(String[] args) throws Exception {
        byte[] good = running(CodeBuilder::return_), future = good.clone();
        future[7] = 99;
        attempt("no magic", new byte[40]);
        attempt("truncated", java.util.Arrays.copyOf(good, good.length - 1));
        attempt("future", future);
        attempt("wrong name", new Loader(), "Other", good);
        attempt("forbidden package", made(ClassDesc.of("java.lang.Made"), type -> {}));
        Loader twice = new Loader();
        twice.define(null, good);
        attempt("twice", twice, null, good);

        attempt("absent superclass", made(SELF, type -> type.withSuperclass(ClassDesc.of("Absent"))));
        attempt("final superclass", made(SELF, type -> type.withSuperclass(CD_String)));
        attempt("interface as superclass", made(SELF, type -> type.withSuperclass(CD_List)));
        attempt("sealed", made(SELF, type -> type.withInterfaceSymbols(ClassDesc.of("Refusals$Closed"))));
        attempt("final method", made(SELF, type -> type.withSuperclass(OPEN).withMethodBody("last", MTD_void, ACC_PUBLIC, CodeBuilder::return_)));

        attempt("number as object", running(code -> code.iconst_1().athrow()));
        attempt("wrong class", running(code -> code.ldc("text").getfield(OPEN, "visible", CD_int).return_()));
        attempt("unconstructed", running(code -> code.new_(OPEN).getfield(OPEN, "visible", CD_int).return_()));
        attempt("wrong array", running(code -> code.iconst_1().newarray(TypeKind.BYTE).iconst_0().laload().return_()));
        attempt("falls off", running(CodeBuilder::nop));

        attempt("private", running(code -> code.aconst_null().getfield(OPEN, "secret", CD_int).return_()));
        attempt("protected", running(code -> code.aconst_null().invokevirtual(OPEN, "guarded", MTD_void).return_()));
        attempt("final field", running(code -> code.iconst_1().putstatic(OPEN, "FIXED", CD_int).return_()));
        attempt("absent field", running(code -> code.getstatic(OPEN, "absent", CD_long).return_()));
        attempt("absent method", running(code -> code.invokestatic(OPEN, "absent", MTD_void).return_()));
        attempt("not static", running(code -> code.invokestatic(OPEN, "last", MTD_void).return_()));
        attempt("not exported", running(code -> code.ldc(ClassDesc.of("jdk.internal.misc.VM")).return_()));
        attempt("not implemented", running(code -> code.ldc("text").invokeinterface(CD_List, "clear", MTD_void).return_()));
        attempt("abstract", running(code -> code.new_(CD_Number).return_()));

        Loader rival = new Loader();
        ClassDesc shared = ClassDesc.of(new Shared().getClass().getName());
        rival.define(null, made(shared, type -> {}));
        attempt("two classes of one name", rival, null, running(code -> code.aconst_null()
                .invokestatic(ClassDesc.of("Refusals$Taker"), "take", MethodTypeDesc.of(CD_void, shared)).return_()));
    }
}
