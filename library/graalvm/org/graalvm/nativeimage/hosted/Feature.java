package org.graalvm.nativeimage.hosted;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Code that takes part in a build. The builder calls the phases in the order in which they stand here. */
public interface Feature {
    default String getURL() {
        return null;
    }

    default String getDescription() {
        return null;
    }

    default boolean isInConfiguration(IsInConfigurationAccess access) {
        return true;
    }

    /** Returns the features that run before this one in every phase. */
    default List<Class<? extends Feature>> getRequiredFeatures() {
        return List.of();
    }

    default void afterRegistration(AfterRegistrationAccess access) {}

    default void duringSetup(DuringSetupAccess access) {}

    default void beforeAnalysis(BeforeAnalysisAccess access) {}

    default void duringAnalysis(DuringAnalysisAccess access) {}

    default void afterAnalysis(AfterAnalysisAccess access) {}

    default void onAnalysisExit(OnAnalysisExitAccess access) {}

    default void beforeUniverseBuilding(BeforeUniverseBuildingAccess access) {}

    default void beforeCompilation(BeforeCompilationAccess access) {}

    default void afterCompilation(AfterCompilationAccess access) {}

    default void beforeHeapLayout(BeforeHeapLayoutAccess access) {}

    default void afterHeapLayout(AfterHeapLayoutAccess access) {}

    default void beforeImageWrite(BeforeImageWriteAccess access) {}

    default void afterImageWrite(AfterImageWriteAccess access) {}

    default void cleanup() {}

    interface FeatureAccess {
        /** Returns the class, or null if there is no such class. */
        Class<?> findClassByName(String name);

        List<Path> getApplicationClassPath();

        List<Path> getApplicationModulePath();

        ClassLoader getApplicationClassLoader();
    }

    interface DuringSetupAccess extends FeatureAccess {
        void registerObjectReplacer(Function<Object, Object> replacer);

        <T> void registerObjectReachabilityHandler(Consumer<T> handler, Class<T> type);
    }

    interface BeforeAnalysisAccess extends FeatureAccess {
        void registerAsUsed(Class<?> type);

        void registerAsInHeap(Class<?> type);

        void registerAsUnsafeAllocated(Class<?> type);

        void registerAsAccessed(Field field);

        void registerAsUnsafeAccessed(Field field);

        /** The handler is called once, when any of the classes, fields, methods or constructors becomes reachable. */
        void registerReachabilityHandler(Consumer<DuringAnalysisAccess> handler, Object... triggers);

        void registerMethodOverrideReachabilityHandler(BiConsumer<DuringAnalysisAccess, Executable> handler,
                Executable base);

        void registerSubtypeReachabilityHandler(BiConsumer<DuringAnalysisAccess, Class<?>> handler, Class<?> base);

        void registerClassInitializerReachabilityHandler(Consumer<DuringAnalysisAccess> handler, Class<?> type);

        void registerFieldValueTransformer(Field field, FieldValueTransformer transformer);
    }

    interface QueryReachabilityAccess extends FeatureAccess {
        boolean isReachable(Class<?> type);

        boolean isReachable(Field field);

        boolean isReachable(Executable method);

        Set<Class<?>> reachableSubtypes(Class<?> base);

        Set<Executable> reachableMethodOverrides(Executable base);
    }

    interface DuringAnalysisAccess extends BeforeAnalysisAccess, QueryReachabilityAccess {
        void requireAnalysisIteration();
    }

    interface CompilationAccess extends FeatureAccess {
        long objectFieldOffset(Field field);

        void registerAsImmutable(Object object);

        void registerAsImmutable(Object root, Predicate<Object> includes);
    }

    interface AfterImageWriteAccess extends FeatureAccess {
        Path getImagePath();
    }

    interface IsInConfigurationAccess extends FeatureAccess {}

    interface AfterRegistrationAccess extends FeatureAccess {}

    interface AfterAnalysisAccess extends QueryReachabilityAccess {}

    interface OnAnalysisExitAccess extends FeatureAccess {}

    interface BeforeUniverseBuildingAccess extends FeatureAccess {}

    interface BeforeCompilationAccess extends CompilationAccess {}

    interface AfterCompilationAccess extends CompilationAccess {}

    interface BeforeHeapLayoutAccess extends CompilationAccess {}

    interface AfterHeapLayoutAccess extends FeatureAccess {}

    interface BeforeImageWriteAccess extends FeatureAccess {}
}
