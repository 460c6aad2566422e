package org.graalvm.nativeimage.c;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Names the C headers that a class and its nested classes use. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface CContext {
    Class<? extends Directives> value();

    interface Directives {
        default boolean isInConfiguration() {
            return true;
        }

        /** Each name has its quotes or angle brackets, as after {@code #include}. */
        default List<String> getHeaderFiles() {
            return List.of();
        }

        /** Each is written as after {@code #define}. */
        default List<String> getMacroDefinitions() {
            return List.of();
        }

        /** Options for the C compiler. */
        default List<String> getOptions() {
            return List.of();
        }

        /** The libraries in which a run searches for a {@code @CFunction}. */
        default List<String> getLibraries() {
            return List.of();
        }

        /** These have no effect, since libraries are opened at run time. */
        default List<String> getLibraryPaths() {
            return List.of();
        }
    }
}
