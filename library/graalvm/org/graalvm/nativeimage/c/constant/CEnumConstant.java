package org.graalvm.nativeimage.c.constant;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Adjusts a constant of a {@link CEnum}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface CEnumConstant {
    /** The name in C. By default it is the constant's own. */
    String value() default "";

    boolean includeInLookup() default true;
}
