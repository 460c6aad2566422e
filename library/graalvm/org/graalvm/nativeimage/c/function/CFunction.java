package org.graalvm.nativeimage.c.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a static native method that calls a C function, by default the function of the same name. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CFunction {
    String value() default "";

    /** Every call makes a transition, whatever this says. */
    Transition transition() default Transition.TO_NATIVE;

    enum Transition { TO_NATIVE, NO_TRANSITION }
}
