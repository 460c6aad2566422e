/**
 * Reflection and proxies.
 *
 * <p>The builder makes the objects that describe classes and members (compiler/snapshot, reflection.rs), and runs no
 * constructor for them. At build time {@link rimage.rt.reflect.Reflector} gives any of them. An image holds those
 * that were registered (compiler/features); a lookup of any other goes to {@link rimage.rt.reflect.Missing}.
 */
package rimage.rt.reflect;
