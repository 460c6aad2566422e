package org.graalvm.nativeimage.c.struct;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.graalvm.word.WordBase;

/** Marks a pointer to a word or to a C scalar, which may declare {@code read} and {@code write}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface CPointerTo {
    Class<? extends WordBase> value() default WordBase.class;

    String nameOfCType() default "";
}
