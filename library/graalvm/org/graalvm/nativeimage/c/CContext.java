package org.graalvm.nativeimage.c;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/** Names the C headers that a class uses. The build rejects this annotation, since it would need a C compiler. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface CContext {
    Class<? extends Directives> value();

    interface Directives {
        default List<String> getHeaderFiles() {
            return List.of();
        }

        default List<String> getLibraries() {
            return List.of();
        }
    }
}
