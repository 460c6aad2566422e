package rimage.hosted;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.FieldValueTransformer;
import rimage.rt.Builder;

/** The features of a build, and the one object that gives them access in every phase. */
final class Session
        implements Feature.IsInConfigurationAccess, Feature.AfterRegistrationAccess, Feature.DuringSetupAccess,
        Feature.DuringAnalysisAccess, Feature.AfterAnalysisAccess, Feature.OnAnalysisExitAccess,
        Feature.BeforeUniverseBuildingAccess, Feature.BeforeCompilationAccess, Feature.AfterCompilationAccess,
        Feature.BeforeHeapLayoutAccess, Feature.AfterHeapLayoutAccess, Feature.BeforeImageWriteAccess,
        Feature.AfterImageWriteAccess {
    final List<Feature> features = new ArrayList<>();
    final Handlers handlers = new Handlers();
    final List<Function<Object, Object>> replacers = new ArrayList<>();
    final Map<Field, FieldValueTransformer> transformers = new HashMap<>();
    boolean wantsIteration;
    String imagePath;

    private final String[] classPath;
    private final Set<Class<?>> added = new HashSet<>();

    Session(String[] classPath) {
        this.classPath = classPath;
    }

    /** From now on the builder hands the application's objects to {@link Hosted#replace}. */
    private static native void enableReplacers();

    /** From now on the builder asks {@link Hosted#transform} for the field's values. */
    private static native void enableTransformer(Class<?> owner, String name);

    void add(Class<? extends Feature> type) {
        if (added.add(type) && Builder.construct(type) instanceof Feature feature && feature.isInConfiguration(this)) {
            feature.getRequiredFeatures().forEach(this::add);
            features.add(feature);
        }
    }

    @Override
    public Class<?> findClassByName(String name) {
        return Builder.findClass(name);
    }

    @Override
    public List<Path> getApplicationClassPath() {
        return Arrays.stream(classPath).map(Path::of).toList();
    }

    @Override
    public List<Path> getApplicationModulePath() {
        return List.of();
    }

    @Override
    public ClassLoader getApplicationClassLoader() {
        return ClassLoader.getSystemClassLoader();
    }

    @Override
    public void registerObjectReplacer(Function<Object, Object> replacer) {
        replacers.add(replacer);
        enableReplacers();
    }

    @Override
    public <T> void registerObjectReachabilityHandler(Consumer<T> handler, Class<T> type) {
        handlers.addForInstances(type, handler);
    }

    @Override
    public void registerAsUsed(Class<?> type) {
        Requests.type(type, "");
    }

    @Override
    public void registerAsInHeap(Class<?> type) {
        registerAsUnsafeAllocated(type);
    }

    @Override
    public void registerAsUnsafeAllocated(Class<?> type) {
        Requests.type(type, ", \"unsafeAllocated\": true");
    }

    @Override
    public void registerAsAccessed(Field field) {
        Requests.field(field);
    }

    @Override
    public void registerAsUnsafeAccessed(Field field) {
        Requests.field(field);
    }

    @Override
    public void registerReachabilityHandler(Consumer<Feature.DuringAnalysisAccess> handler, Object... triggers) {
        handlers.addOnce(() -> Arrays.stream(triggers).anyMatch(Reachable::has), () -> handler.accept(this));
    }

    @Override
    public void registerMethodOverrideReachabilityHandler(
            BiConsumer<Feature.DuringAnalysisAccess, Executable> handler, Executable base) {
        handlers.add(() -> Reachable.overrides(base), method -> handler.accept(this, method));
    }

    @Override
    public void registerSubtypeReachabilityHandler(BiConsumer<Feature.DuringAnalysisAccess, Class<?>> handler,
            Class<?> base) {
        handlers.add(() -> reachableSubtypes(base), subtype -> handler.accept(this, subtype));
    }

    @Override
    public void registerClassInitializerReachabilityHandler(Consumer<Feature.DuringAnalysisAccess> handler,
            Class<?> type) {
        registerReachabilityHandler(handler, type);
    }

    @Override
    public void registerFieldValueTransformer(Field field, FieldValueTransformer transformer) {
        if (transformers.putIfAbsent(field, transformer) != null) {
            throw new IllegalStateException(field + " has a transformer already");
        }
        enableTransformer(field.getDeclaringClass(), field.getName());
    }

    @Override
    public boolean isReachable(Class<?> type) {
        return Reachable.has(type);
    }

    @Override
    public boolean isReachable(Field field) {
        return Reachable.has(field);
    }

    @Override
    public boolean isReachable(Executable method) {
        return Reachable.has(method);
    }

    @Override
    public Set<Class<?>> reachableSubtypes(Class<?> base) {
        return new LinkedHashSet<>(Arrays.asList(Reachable.subtypes(base)));
    }

    @Override
    public Set<Executable> reachableMethodOverrides(Executable base) {
        return Reachable.overrides(base);
    }

    @Override
    public void requireAnalysisIteration() {
        wantsIteration = true;
    }

    @Override
    public long objectFieldOffset(Field field) {
        return Builder.fieldOffset(field.getDeclaringClass(), field.getName());
    }

    /** Ignores the hint, since the collector already skips the objects of the image heap that have not been written. */
    @Override
    public void registerAsImmutable(Object object) {}

    @Override
    public void registerAsImmutable(Object root, Predicate<Object> includes) {}

    @Override
    public Path getImagePath() {
        return Path.of(imagePath);
    }
}
