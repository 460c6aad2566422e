package org.graalvm.nativeimage.c.struct;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a pointer to a C struct or union. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface CStruct {
    /** The C type. By default it is the interface's simple name. */
    String value() default "";

    boolean isIncomplete() default false;

    boolean addStructKeyword() default false;
}
