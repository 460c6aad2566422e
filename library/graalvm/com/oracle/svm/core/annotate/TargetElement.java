package com.oracle.svm.core.annotate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names the target's member, where the patch cannot use that name. {@code <clinit>} is the initializer. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface TargetElement {
    String CONSTRUCTOR_NAME = "<init>";

    String name() default "";

    /**
     * The member applies only if all these conditions hold. Each is a {@code BooleanSupplier}, or a {@code Predicate}
     * of the target class.
     */
    Class<?>[] onlyWith() default {};
}
