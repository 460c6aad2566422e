package rimage.rt.vectors;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.function.Function;
import java.util.function.IntFunction;
import jdk.internal.vm.vector.VectorSupport;
import jdk.internal.vm.vector.VectorSupport.BinaryOperation;
import jdk.internal.vm.vector.VectorSupport.FromBitsCoercedOperation;
import jdk.internal.vm.vector.VectorSupport.LoadOperation;
import jdk.internal.vm.vector.VectorSupport.ReductionOperation;
import jdk.internal.vm.vector.VectorSupport.StoreVectorOperation;
import jdk.internal.vm.vector.VectorSupport.TernaryOperation;
import jdk.internal.vm.vector.VectorSupport.UnaryOperation;
import jdk.internal.vm.vector.VectorSupport.Vector;
import jdk.internal.vm.vector.VectorSupport.VectorBroadcastIntOp;
import jdk.internal.vm.vector.VectorSupport.VectorMask;
import jdk.internal.vm.vector.VectorSupport.VectorPayload;
import jdk.internal.vm.vector.VectorSupport.VectorSpecies;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Kinds;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Unfolded;

/**
 * The Vector API. Each operation without a mask is offered to the optimizer, which takes it if the species and the
 * operator are constant. Otherwise the JDK's own Java code does it.
 */
final class Simd {
    /** Operations besides the JDK's operators, as in the optimizer's {@code simd.rs}. */
    private static final int LOAD = -1, STORE = -2, SPLAT = -3, REDUCE = 1 << 10;
    private static final int PREFERRED_BYTES = BuildOptions.isSystemV() ? 32 : 16;

    private Simd() {}

    /** Returns false unless the optimizer has replaced the call. The objects are arrays of lanes. */
    @Kernel("rt_simd")
    private static native boolean offer(int operation, Class<?> element, int length, Object to, Object a, Object b,
            Object c, long number);

    /** Returns the lanes of the result, or null. */
    @Unfolded
    private static Object lanes(int operation, Class<?> element, int length, Object a, Object b, Object c,
            long number) {
        Object to = element == int.class ? new int[length] : element == long.class ? new long[length]
                : element == float.class ? new float[length] : element == double.class ? new double[length]
                : element == short.class ? (Object) new short[length] : new byte[length];
        return !Builder.isBuilding() && offer(operation, element, length, to, a, b, c, number) ? to : null;
    }

    @ForceInline
    private static Object payload(Object vector) {
        return ((Target_VectorPayload) vector).payload;
    }

    @ForceInline
    private static Object wrap(Object species, Object lanes) {
        return ((Target_AbstractSpecies) species).vectorFactory.apply(lanes);
    }

    @ForceInline
    private static Object like(Object vector, Object lanes) {
        return wrap(((Target_AbstractVector) vector).vspecies(), lanes);
    }

    @ForceInline
    private static boolean isVector(Class<?> type) {
        return Vector.class.isAssignableFrom(type);
    }

    @TargetClass(VectorPayload.class)
    static final class Target_VectorPayload {
        @Alias
        Object payload;
    }

    @TargetClass(className = "jdk.incubator.vector.AbstractSpecies")
    static final class Target_AbstractSpecies {
        @Alias
        Function<Object, Object> vectorFactory;
    }

    @TargetClass(className = "jdk.incubator.vector.AbstractVector")
    static final class Target_AbstractVector {
        @Alias
        native Target_AbstractSpecies vspecies();
    }

    @TargetClass(className = "jdk.incubator.vector.VectorOperators$Operator")
    interface Target_Operator {}

    @TargetClass(className = "jdk.incubator.vector.VectorOperators$ImplCache")
    static final class Target_ImplCache {
        @Alias
        private native UnsupportedOperationException badOp(Target_Operator operator);

        /** Without its cache the call has no effect, and goes away where the result is not needed. */
        @Substitute
        @ForceInline
        Object find(Target_Operator operator, int code, IntFunction<?> supplier) {
            Object found = supplier.apply(code);
            if (found == null) {
                throw badOp(operator);
            }
            return found;
        }
    }

    @TargetClass(className = "jdk.incubator.vector.VectorMathLibrary$Library")
    interface Target_Library {
        /** The others are native libraries of the JDK. */
        @Substitute
        static String getDefaultName() {
            return "java";
        }
    }

    @SuppressWarnings("unchecked")
    @TargetClass(VectorSupport.class)
    static final class Target_VectorSupport {
        @Substitute
        private static int registerNatives() {
            return 0;
        }

        @Substitute
        static String getCPUFeatures() {
            return "";
        }

        @Substitute
        static int getMaxLaneCount(Class<?> element) {
            return PREFERRED_BYTES / Kinds.size(Kinds.of(element));
        }

        /** The original has a fence for HotSpot's optimizer. */
        @Substitute
        static VectorPayload maybeRebox(VectorPayload vector) {
            return vector;
        }

        @Substitute
        @ForceInline
        static <V extends VectorPayload, S extends VectorSpecies<?>> V fromBitsCoerced(Class<?> type, Class<?> element,
                int length, long bits, int mode, S species, FromBitsCoercedOperation<V, S> inJava) {
            Object lanes = isVector(type) ? lanes(SPLAT, element, length, null, null, null, bits) : null;
            return lanes != null ? (V) wrap(species, lanes) : inJava.fromBits(bits, species);
        }

        @Substitute
        @ForceInline
        static <C, V extends VectorPayload, S extends VectorSpecies<?>> V load(Class<?> type, Class<?> element,
                int length, Object base, long offset, boolean isOfSegment, C container, long index, S species,
                LoadOperation<C, V, S> inJava) {
            Object lanes = isVector(type) ? lanes(LOAD, element, length, base, null, null, offset) : null;
            return lanes != null ? (V) wrap(species, lanes) : inJava.load(container, index, species);
        }

        @Substitute
        @ForceInline
        static <C, V extends VectorPayload> void store(Class<?> type, Class<?> element, int length, Object base,
                long offset, boolean isOfSegment, V vector, C container, long index,
                StoreVectorOperation<C, V> inJava) {
            if (Builder.isBuilding() || !isVector(type)
                    || !offer(STORE, element, length, base, payload(vector), null, null, offset)) {
                inJava.store(container, index, vector);
            }
        }

        @Substitute
        @ForceInline
        static <V extends Vector<?>, M extends VectorMask<?>> V unaryOp(int operator, Class<?> type, Class<?> maskType,
                Class<?> element, int length, V a, M mask, UnaryOperation<V, M> inJava) {
            Object lanes = mask == null ? lanes(operator, element, length, payload(a), null, null, 0) : null;
            return lanes != null ? (V) like(a, lanes) : inJava.apply(a, mask);
        }

        @Substitute
        @ForceInline
        static <V extends VectorPayload, M extends VectorMask<?>> V binaryOp(int operator, Class<?> type,
                Class<?> maskType, Class<?> element, int length, V a, V b, M mask, BinaryOperation<V, M> inJava) {
            Object lanes = mask == null && a instanceof Vector<?>
                    ? lanes(operator, element, length, payload(a), payload(b), null, 0) : null;
            return lanes != null ? (V) like(a, lanes) : inJava.apply(a, b, mask);
        }

        @Substitute
        @ForceInline
        static <V extends Vector<?>, M extends VectorMask<?>> V ternaryOp(int operator, Class<?> type,
                Class<?> maskType, Class<?> element, int length, V a, V b, V c, M mask, TernaryOperation<V, M> inJava) {
            Object lanes = mask == null
                    ? lanes(operator, element, length, payload(a), payload(b), payload(c), 0) : null;
            return lanes != null ? (V) like(a, lanes) : inJava.apply(a, b, c, mask);
        }

        @Substitute
        @ForceInline
        static <V extends Vector<?>, M extends VectorMask<?>> V broadcastInt(int operator, Class<?> type,
                Class<?> maskType, Class<?> element, int length, V a, int count, M mask,
                VectorBroadcastIntOp<V, M> inJava) {
            Object lanes = mask == null ? lanes(operator, element, length, payload(a), null, null, count) : null;
            return lanes != null ? (V) like(a, lanes) : inJava.apply(a, count, mask);
        }

        @Substitute
        @ForceInline
        static <V extends Vector<?>, M extends VectorMask<?>> long reductionCoerced(int operator, Class<?> type,
                Class<?> maskType, Class<?> element, int length, V a, M mask, ReductionOperation<V, M> inJava) {
            long[] bits = new long[1];
            return mask == null && !Builder.isBuilding()
                    && offer(REDUCE + operator, element, length, bits, payload(a), null, null, 0)
                    ? bits[0] : inJava.apply(a, mask);
        }
    }
}
