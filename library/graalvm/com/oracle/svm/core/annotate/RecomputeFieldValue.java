package com.oracle.svm.core.annotate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives an aliased or injected field another value in the image than it has in the builder. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface RecomputeFieldValue {
    enum Kind {
        None, Reset, NewInstance, NewInstanceWhenNotNull, FromAlias, FieldOffset, StaticFieldBase, ArrayBaseOffset,
        ArrayIndexScale, ArrayIndexShift, AtomicFieldUpdaterOffset, TranslateFieldOffset, Manual, Custom,
    }

    Kind kind();

    Class<?> declClass() default RecomputeFieldValue.class;

    String declClassName() default "";

    String name() default "";

    /** Whether the value may be folded into code. */
    boolean isFinal() default false;
}
