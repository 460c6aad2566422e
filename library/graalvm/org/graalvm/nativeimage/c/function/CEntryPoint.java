package org.graalvm.nativeimage.c.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.BooleanSupplier;

/** Marks a static method that C calls, as a shared library's export or through a {@link CEntryPointLiteral}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CEntryPoint {
    /** The name of the exported C function. A method without one is not exported. */
    String name() default "";

    String[] documentation() default "";

    /** By default, an exception that escapes the method ends the process. */
    Class<? extends ExceptionHandler> exceptionHandler() default FatalExceptionHandler.class;

    /** Makes a native method stand for a function of the runtime. */
    Builtin builtin() default Builtin.NO_BUILTIN;

    Class<? extends BooleanSupplier> include() default AlwaysIncluded.class;

    Publish publishAs() default Publish.SymbolAndHeader;

    /** An implementation has one static method, which takes the exception and returns the entry point's result. */
    interface ExceptionHandler {}

    final class FatalExceptionHandler implements ExceptionHandler {
        private FatalExceptionHandler() {}
    }

    final class AlwaysIncluded implements BooleanSupplier {
        private AlwaysIncluded() {}

        @Override
        public boolean getAsBoolean() {
            return true;
        }
    }

    final class NotIncludedAutomatically implements BooleanSupplier {
        private NotIncludedAutomatically() {}

        @Override
        public boolean getAsBoolean() {
            return false;
        }
    }

    enum Publish { NotPublished, SymbolOnly, SymbolAndHeader }

    enum Builtin {
        NO_BUILTIN, CREATE_ISOLATE, ATTACH_THREAD, GET_CURRENT_THREAD, GET_ISOLATE, DETACH_THREAD, TEAR_DOWN_ISOLATE
    }

    /** Marks the parameter that names the calling thread. The runtime finds the thread without it. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.PARAMETER)
    @interface IsolateThreadContext {}

    /** Marks the parameter that names the isolate, of which a process has only one. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.PARAMETER)
    @interface IsolateContext {}
}
