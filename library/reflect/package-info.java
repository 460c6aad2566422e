/**
 * Reflection and proxies.
 *
 * <p>The builder makes the objects that describe classes and members (compiler/snapshot, reflection.rs), and runs no
 * constructor for them. At build time {@link rimage.rt.reflect.Reflector} can describe any class. An image holds only
 * the descriptions that were registered (compiler/features), and {@link rimage.rt.reflect.Missing} reports a lookup of
 * any other.
 */
package rimage.rt.reflect;
