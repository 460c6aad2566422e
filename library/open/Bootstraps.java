package rimage.rt.open;

import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import rimage.rt.invoke.HandleConstants;
import rimage.rt.invoke.Linkage;

/**
 * Resolves the sites that need {@code java.lang.invoke}: method types and handles, dynamic constants and call sites.
 */
final class Bootstraps {
    private static final int LAST_FIELD_KIND = 4;

    private Bootstraps() {}

    static MethodType methodType(LoadedClass user, String descriptor) {
        Class<?>[] types = user.typesOf(descriptor);
        for (int i = 0; i < types.length && !user.isTrusted; i++) {
            Access.checkClass(user.type, types[i]);
        }
        return MethodType.methodType(types[types.length - 1], Arrays.copyOf(types, types.length - 1));
    }

    static Object resolve(LoadedClass user, Site site) {
        return switch (site.kind) {
            case Site.METHOD_TYPE -> methodType(user, site.descriptor);
            case Site.METHOD_HANDLE -> HandleConstants.method(user.type, site.referenceKind(),
                    Resolution.resolveClass(user, site.owner), site.name,
                    site.referenceKind() <= LAST_FIELD_KIND
                            ? user.typeOf(site.descriptor) : methodType(user, site.descriptor));
            case Site.DYNAMIC -> new Constant(Descriptors.letter(site.descriptor),
                    bootstrap(user, site, user.typeOf(site.descriptor)));
            default -> callSite(user, site);
        };
    }

    /** Gives a dynamic constant's value, which may be null or a primitive. */
    private static final class Constant extends Routine {
        final char letter;
        final Object value;

        Constant(char letter, Object value) {
            this.letter = letter;
            this.value = value;
        }

        @Override
        void invoke(Frame caller, long[] code, int at) {
            caller.result(code, at, letter, value);
        }
    }

    private static Object argument(LoadedClass user, int number) {
        Site site = user.sites[number];
        if (site.kind != Site.NUMBER) {
            Object outcome = Resolution.resolve(user, site);
            return outcome instanceof Constant constant ? constant.value : outcome;
        }
        long bits = site.operands[0] & 0xffffffffL | (long) site.operands[1] << 32;
        return switch (site.detail) {
            case 0 -> (Object) (int) bits;
            case 1 -> (Object) bits;
            case 2 -> (Object) Float.intBitsToFloat((int) bits);
            default -> (Object) Double.longBitsToDouble(bits);
        };
    }

    private static Object[] arguments(LoadedClass user, Site site) {
        Object[] arguments = new Object[site.operands.length - 1];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(user, site.operands[i + 1]);
        }
        return arguments;
    }

    private static Object bootstrap(LoadedClass user, Site site, Object type) {
        Linkage linkage = new Linkage();
        linkage.link((MethodHandle) argument(user, site.operands[0]), user.type, site.name, type,
                arguments(user, site));
        return linkage.value();
    }

    /** The bootstrap methods that {@code javac} uses most are compiled, and called without a handle. */
    private static Routine callSite(LoadedClass user, Site site) {
        Site bootstrap = user.sites[site.operands[0]];
        boolean isStatic = bootstrap.referenceKind() == Site.INVOKE_STATIC;
        if (isStatic && bootstrap.owner.equals("java/lang/invoke/StringConcatFactory")) {
            Routine concatenation = Concatenation.of(bootstrap.name, site.descriptor, arguments(user, site));
            if (concatenation != null) {
                return concatenation;
            }
        }
        MethodType type = methodType(user, site.descriptor);
        boolean isLambda = isStatic && bootstrap.owner.equals("java/lang/invoke/LambdaMetafactory")
                && bootstrap.name.equals("metafactory");
        CallSite linked = isLambda
                ? lambda(user, site, type, arguments(user, site)) : (CallSite) bootstrap(user, site, type);
        return new HandleCall(site, type, false, linked);
    }

    private static CallSite lambda(LoadedClass user, Site site, MethodType type, Object[] arguments) {
        try {
            return LambdaMetafactory.metafactory(HandleConstants.lookupIn(user.type), site.name, type,
                    (MethodType) arguments[0], (MethodHandle) arguments[1], (MethodType) arguments[2]);
        } catch (LambdaConversionException | RuntimeException cause) {
            throw new BootstrapMethodError("bootstrap method initialization exception", cause);
        }
    }
}
