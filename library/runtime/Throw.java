package rimage.rt;

import java.lang.invoke.WrongMethodTypeException;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.loaders.Loaders;
import rimage.rt.loaders.Modules;
import rimage.rt.management.HeapDumps;
import rimage.rt.management.Monitoring;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.Threads;

/**
 * Throws the exceptions that the JVM itself raises, with HotSpot's messages. Compiled code calls these methods, and
 * none returns.
 */
public final class Throw {
    private static final String HEAP_SPACE = "Java heap space";
    /** Preallocated for when the heap has no room even for an error. */
    private static final OutOfMemoryError NO_ROOM = new OutOfMemoryError(HEAP_SPACE);

    private Throw() {}

    static void nullPointer() {
        throw new NullPointerException();
    }

    static void outOfBounds(int index, int length) {
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }

    static void divisionByZero() {
        throw new ArithmeticException("/ by zero");
    }

    static void negativeSize(int length) {
        throw new NegativeArraySizeException(Integer.toString(length));
    }

    public static void arrayStore(Object value) {
        throw new ArrayStoreException(value.getClass().getName());
    }

    public static void classCast(Object value, Class<?> type) {
        String origins = whereabouts(value.getClass(), type);
        throw new ClassCastException("class " + value.getClass().getName() + " cannot be cast to class "
                + type.getName() + " (" + origins + ")");
    }

    /** Names the modules and the loaders of two classes. */
    @ForceInline
    public static String whereabouts(Class<?> first, Class<?> second) {
        String one = first.getName();
        String other = second.getName();
        return first.getModule() == second.getModule() ? one + " and " + other + " are in " + origin(second)
                : one + " is in " + origin(first) + "; " + other + " is in " + origin(second);
    }

    public static String whereabouts(Class<?> type) {
        return type.getName() + " is in " + origin(type);
    }

    private static String origin(Class<?> type) {
        String module = Modules.title(type.getModule());
        return (module == null ? "unnamed module" : "module " + module) + " of loader "
                + loaderName(type.getClassLoader());
    }

    @ForceInline
    public static String loaderName(ClassLoader loader) {
        return loader == null ? "'bootstrap'" : ((Loaders.Target_ClassLoader) (Object) loader).nameAndId;
    }

    public static void notImplemented(Object receiver, Class<?> type) {
        throw new IncompatibleClassChangeError("Class " + receiver.getClass().getName()
                + " does not implement the requested interface " + type.getName());
    }

    @NoStackCheck
    static void stackOverflow() {
        Imports.openStackReserve();
        try {
            throw newStackOverflowError();
        } finally {
            Imports.closeStackReserve();
        }
    }

    /** Not inlined, so that its frame is allocated only once the stack reserve is open. */
    @DontInline
    private static StackOverflowError newStackOverflowError() {
        return new StackOverflowError();
    }

    static void outOfMemory() {
        Target_Thread thread = Threads.carrier();
        if (thread.isReportingOutOfMemory) {
            throw NO_ROOM;
        }
        thread.isReportingOutOfMemory = true;
        try {
            boolean isTooLong = Imports.wantedTooLong();
            String cause = isTooLong ? "Requested array size exceeds VM limit" : HEAP_SPACE;
            if (Monitoring.DUMPS_HEAP) {
                HeapDumps.onOutOfMemory(cause);
            }
            Imports.onFullHeap(isTooLong);
            throw new OutOfMemoryError(cause);
        } finally {
            thread.isReportingOutOfMemory = false;
        }
    }

    /** The message is the class's internal name, unless the class exists but is unusable. */
    public static void noClassDefFound(String message) {
        NoClassDefFoundError error = new NoClassDefFoundError(message);
        if (message.indexOf(' ') < 0) {
            // For an array, it is the element class that was not found.
            int dimensions = message.lastIndexOf('[') + 1;
            String name = dimensions == 0 ? message : message.substring(dimensions + 1, message.length() - 1);
            error.initCause(new ClassNotFoundException(name.replace('/', '.')));
        }
        throw error;
    }

    static void noSuchField(String message) {
        throw new NoSuchFieldError(message);
    }

    static void noSuchMethod(String message) {
        throw new NoSuchMethodError(message);
    }

    static void illegalAccess(String message) {
        throw new IllegalAccessError(message);
    }

    static void incompatibleClassChange(String message) {
        throw new IncompatibleClassChangeError(message);
    }

    static void abstractMethod(String message) {
        throw new AbstractMethodError(message);
    }

    static void instantiation(String message) {
        throw new InstantiationError(message);
    }

    static void unsatisfiedLink(String message) {
        throw new UnsatisfiedLinkError(message);
    }

    static void verify(String message) {
        throw new VerifyError(message);
    }

    static void classFormat(String message) {
        throw new ClassFormatError(message);
    }

    static void classCircularity(String message) {
        throw new ClassCircularityError(message);
    }

    static void bootstrapMethod(String message) {
        throw new BootstrapMethodError(message);
    }

    static void wrongMethodType(String message) {
        throw new WrongMethodTypeException(message);
    }

    static void unsupportedOperation(String message) {
        throw new UnsupportedOperationException(message);
    }

    static void unsupportedFeature(String message) {
        Builder.requireBoot("uses a feature that rimage does not support");
        throw new UnsupportedFeatureError(message);
    }
}
