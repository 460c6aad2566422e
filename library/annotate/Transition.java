package rimage.rt.annotate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds a native method to a function of the Rust runtime that may block or collect garbage. Objects can move
 * meanwhile, so the function takes only primitives.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Transition {
    /** The function's symbol. */
    String value();
}
