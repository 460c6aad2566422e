package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;

/**
 * Bound method handles. The JDK defines a class, or species, for each list of bound types. An image cannot define
 * classes, so one class holds the bound values in an array.
 */
final class Species {
    private Species() {}

    private static final class Bound extends Target_BoundMethodHandle {
        private final Target_SpeciesData species;
        private final Object[] values;

        Bound(MethodType type, Handles.Target_LambdaForm form, Target_SpeciesData species, Object[] values) {
            super(type, form);
            this.species = species;
            this.values = values;
        }

        Target_SpeciesData speciesData() {
            return species;
        }

        Target_BoundMethodHandle copyWith(MethodType type, Handles.Target_LambdaForm form) {
            return new Bound(type, form, species, values);
        }

        private Target_BoundMethodHandle extended(MethodType type, Handles.Target_LambdaForm form, char letter,
                Object value) {
            Object[] longer = Arrays.copyOf(values, values.length + 1);
            longer[values.length] = value;
            return new Bound(type, form, species.extendWith(Target_BasicType.basicType(letter)), longer);
        }

        Target_BoundMethodHandle copyWithExtendL(MethodType type, Handles.Target_LambdaForm form, Object value) {
            return extended(type, form, 'L', value);
        }

        Target_BoundMethodHandle copyWithExtendI(MethodType type, Handles.Target_LambdaForm form, int value) {
            return extended(type, form, 'I', value);
        }

        Target_BoundMethodHandle copyWithExtendJ(MethodType type, Handles.Target_LambdaForm form, long value) {
            return extended(type, form, 'J', value);
        }

        Target_BoundMethodHandle copyWithExtendF(MethodType type, Handles.Target_LambdaForm form, float value) {
            return extended(type, form, 'F', value);
        }

        Target_BoundMethodHandle copyWithExtendD(MethodType type, Handles.Target_LambdaForm form, double value) {
            return extended(type, form, 'D', value);
        }
    }

    static final class Getter extends Handles.Primitive {
        private final int index;

        Getter(Class<?> type, int index) {
            super(MethodType.methodType(type, Target_BoundMethodHandle.class));
            this.index = index;
        }

        @Override
        protected Object apply(Object[] arguments) {
            return arguments[0] instanceof Bound bound ? bound.values[index] : ((Target_Species_L) arguments[0]).argL0;
        }
    }

    /** A species' factory handle, which takes the method type, the form and the bound values. */
    private static final class Factory extends Handles.Primitive {
        private final Target_SpeciesData species;

        Factory(Target_SpeciesData species, List<Class<?>> fieldTypes) {
            super(MethodType.methodType(Target_BoundMethodHandle.class, fieldTypes)
                    .insertParameterTypes(0, MethodType.class, Handles.Target_LambdaForm.class));
            this.species = species;
        }

        @Override
        protected Object apply(Object[] arguments) {
            Object[] values = Arrays.copyOfRange(arguments, 2, arguments.length);
            return new Bound((MethodType) arguments[0], (Handles.Target_LambdaForm) arguments[1], species, values);
        }
    }

    @TargetClass(className = "java.lang.invoke.BoundMethodHandle")
    static class Target_BoundMethodHandle {
        @Alias
        Target_BoundMethodHandle(MethodType type, Handles.Target_LambdaForm form) {}

        @Alias
        static native Target_BoundMethodHandle makeReinvoker(MethodHandle target);
    }

    @TargetClass(className = "java.lang.invoke.BoundMethodHandle$Species_L")
    static final class Target_Species_L {
        @Alias
        Object argL0;
    }

    @TargetClass(className = "java.lang.invoke.LambdaForm$BasicType")
    static final class Target_BasicType {
        @Alias
        static native Target_BasicType basicType(char letter);
    }

    @TargetClass(className = "java.lang.invoke.BoundMethodHandle$SpeciesData")
    static final class Target_SpeciesData {
        @Alias
        native Target_SpeciesData extendWith(Target_BasicType type);
    }

    @TargetClass(className = "java.lang.invoke.ClassSpecializer$SpeciesData")
    static final class Target_AnySpeciesData {
        @Alias
        List<Class<?>> fieldTypes;

        @Alias
        Class<?> speciesCode;

        @Alias
        List<?> factories;

        @Alias
        List<?> getters;

        @Alias
        List<?> nominalGetters;
    }

    @TargetClass(className = "java.lang.invoke.ClassSpecializer$Factory")
    static final class Target_Factory {
        @Substitute
        Target_AnySpeciesData loadSpecies(Target_AnySpeciesData species) {
            Object[] getters = new Object[species.fieldTypes.size()];
            Object[] functions = new Object[getters.length];
            for (int i = 0; i < getters.length; i++) {
                getters[i] = new Getter(species.fieldTypes.get(i), i);
                functions[i] = new Handles.Target_NamedFunction((MethodHandle) getters[i]);
            }
            species.speciesCode = Bound.class;
            species.factories = List.of(new Factory((Target_SpeciesData) (Object) species, species.fieldTypes));
            species.getters = List.of(getters);
            species.nominalGetters = List.of(functions);
            return species;
        }
    }
}
