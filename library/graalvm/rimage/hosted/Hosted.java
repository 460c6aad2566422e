package rimage.hosted;

import com.oracle.svm.core.annotate.RecomputeFieldValue.Kind;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import jdk.internal.misc.Unsafe;
import org.graalvm.nativeimage.Platform;
import org.graalvm.nativeimage.c.CContext;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.FieldValueTransformer;
import rimage.rt.Builder;

/**
 * The entry points through which the builder runs the features and substitution callbacks of users and libraries. The
 * builder calls each static method here by name.
 */
public final class Hosted {
    private static Session session;
    private static boolean hasStarted;

    private Hosted() {}

    /** False in a build without features. */
    public static boolean hasStarted() {
        return hasStarted;
    }

    /** Instantiates the features with these names, and the features that they require. */
    static void start(String[] names, String[] classPath) throws ReflectiveOperationException {
        hasStarted = true;
        session = new Session(classPath);
        for (String name : names) {
            Class<?> type = Builder.findClass(name);
            if (type == null || !Feature.class.isAssignableFrom(type)) {
                throw new ClassNotFoundException("the class path has no Feature named " + name);
            }
            session.add(type.asSubclass(Feature.class));
        }
    }

    static void afterRegistration() {
        session.features.forEach(feature -> feature.afterRegistration(session));
    }

    static void duringSetup() {
        session.features.forEach(feature -> feature.duringSetup(session));
    }

    static void beforeAnalysis() {
        session.features.forEach(feature -> feature.beforeAnalysis(session));
    }

    /** Returns whether a feature wants to be called again even if the analysis finds nothing new. */
    static boolean duringAnalysis() {
        session.wantsIteration = false;
        session.handlers.callDue();
        session.features.forEach(feature -> feature.duringAnalysis(session));
        return session.wantsIteration || session.handlers.haveNew();
    }

    /** The analysis scans the heap once more afterwards, so these phases may still change objects of the image heap. */
    static void afterAnalysis() {
        session.features.forEach(feature -> feature.afterAnalysis(session));
        session.features.forEach(feature -> feature.onAnalysisExit(session));
        session.features.forEach(feature -> feature.beforeUniverseBuilding(session));
        session.features.forEach(feature -> feature.beforeCompilation(session));
        session.features.forEach(feature -> feature.afterCompilation(session));
        session.features.forEach(feature -> feature.beforeHeapLayout(session));
    }

    static void afterImageWrite(String path) {
        session.imagePath = path;
        session.features.forEach(feature -> feature.afterHeapLayout(session));
        session.features.forEach(feature -> feature.beforeImageWrite(session));
        session.features.forEach(feature -> feature.afterImageWrite(session));
        session.features.forEach(Feature::cleanup);
    }

    static Object replace(Object[] objects) {
        Object[] replacements = objects.clone();
        for (int i = 0; i < objects.length; i++) {
            for (Function<Object, Object> replacer : session.replacers) {
                replacements[i] =
                        Objects.requireNonNull(replacer.apply(replacements[i]), "an object replacer gave null");
            }
            // Report an unchanged object as null. Keeping it in the result would also keep what features do to it
            // later.
            replacements[i] = replacements[i] == objects[i] ? null : replacements[i];
        }
        return Kept.result = replacements;
    }

    static Object transform(Class<?> owner, String name, Object receiver, Object original) throws NoSuchFieldException {
        return Kept.result = session.transformers.get(owner.getDeclaredField(name)).transform(receiver, original);
    }

    /**
     * Computes a value for {@code @RecomputeFieldValue}. With {@code FromAlias}, {@code type} is the substitution
     * class.
     */
    static Object recompute(String kind, Class<?> type, String name, Object receiver, Object original)
            throws ReflectiveOperationException {
        Unsafe unsafe = Unsafe.getUnsafe();
        return Kept.result = switch (Kind.valueOf(kind)) {
            case Reset -> null;
            case NewInstance -> Builder.construct(type);
            case NewInstanceWhenNotNull -> original == null ? null : Builder.construct(type);
            case FromAlias -> accessible(type, name).get(null);
            case FieldOffset -> {
                Field field = type.getDeclaredField(name);
                boolean isStatic = Modifier.isStatic(field.getModifiers());
                yield like(original, isStatic ? unsafe.staticFieldOffset(field) : unsafe.objectFieldOffset(field));
            }
            case StaticFieldBase -> unsafe.staticFieldBase(type.getDeclaredField(name));
            case ArrayBaseOffset -> like(original, unsafe.arrayBaseOffset(type));
            case ArrayIndexScale -> like(original, unsafe.arrayIndexScale(type));
            case ArrayIndexShift -> like(original, Integer.numberOfTrailingZeros(unsafe.arrayIndexScale(type)));
            case Custom -> ((FieldValueTransformer) Builder.construct(type)).transform(receiver, original);
            // Field offsets are the same in the builder as in the image.
            case None, Manual, AtomicFieldUpdaterOffset, TranslateFieldOffset -> original;
        };
    }

    private static Field accessible(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Object like(Object original, long number) {
        return original instanceof Integer ? (Object) (int) number : (Object) number;
    }

    /**
     * Tests a condition of {@code onlyWith} or {@code @Platforms}. A member's predicate gets the target class, and a
     * class's predicate gets the target's name.
     */
    @SuppressWarnings("unchecked")
    static boolean holds(Class<?> condition, String target, boolean isOfMember) {
        if (Platform.class.isAssignableFrom(condition)) {
            return Platform.includedIn(condition.asSubclass(Platform.class));
        }
        Object instance = Builder.construct(condition);
        return instance instanceof BooleanSupplier supplier ? supplier.getAsBoolean()
                : ((Predicate<Object>) instance).test(isOfMember ? Builder.findClass(target) : target);
    }

    /** Returns what a {@code @CContext} asks for, each item between a letter for its kind and a zero. */
    static String directives(Class<?> type) {
        CContext.Directives directives = (CContext.Directives) Builder.construct(type);
        if (!directives.isInConfiguration()) {
            throw new IllegalStateException("its isInConfiguration returns false");
        }
        StringBuilder lines = new StringBuilder();
        directives.getMacroDefinitions().forEach(macro -> lines.append("D").append(macro).append('\0'));
        directives.getHeaderFiles().forEach(header -> lines.append("H").append(header).append('\0'));
        directives.getOptions().forEach(option -> lines.append("O").append(option).append('\0'));
        directives.getLibraries().forEach(library -> lines.append("L").append(library).append('\0'));
        return lines.toString();
    }

    @SuppressWarnings("unchecked")
    static String targetName(Class<?> provider, Class<?> substitution) {
        return ((Function<TargetClass, String>) Builder.construct(provider))
                .apply(substitution.getAnnotation(TargetClass.class));
    }
}
