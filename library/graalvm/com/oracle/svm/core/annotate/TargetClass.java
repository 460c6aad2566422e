package com.oracle.svm.core.annotate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Function;

/** Makes a final class a patch of another class. A reference to the patch means that class. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface TargetClass {
    Class<?> value() default TargetClass.class;

    /** The binary name, for a class that the patch cannot see. */
    String className() default "";

    /** Computes the binary name. */
    Class<? extends Function<TargetClass, String>> classNameProvider() default NoClassNameProvider.class;

    /** The simple names that lead from the named class to a nested one. */
    String[] innerClass() default {};

    /**
     * The patch applies only if all these conditions hold. Each is a {@code BooleanSupplier}, or a {@code Predicate} of
     * the target's name.
     */
    Class<?>[] onlyWith() default {};

    interface NoClassNameProvider extends Function<TargetClass, String> {}
}
