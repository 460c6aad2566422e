package rimage.rt.annotate;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds a native method to a function of the Rust runtime that neither blocks nor collects garbage. A reference
 * argument arrives as the object's address.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Leaf {
    /** The function's symbol. */
    String value();
}
