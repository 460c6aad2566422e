package rimage.rt.jfr;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;
import jdk.jfr.Event;
import jdk.jfr.Registered;
import jdk.jfr.SettingControl;
import jdk.jfr.SettingDefinition;
import jdk.jfr.internal.MetadataRepository;
import jdk.jfr.internal.PlatformEventType;
import jdk.jfr.internal.event.EventConfiguration;
import jdk.jfr.internal.util.Utils;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.management.Monitoring;

/**
 * The recorder's description of a subclass of {@code Event}. HotSpot rewrites the methods of each subclass. Here the
 * methods of {@code Event} itself serve all subclasses, using the offsets of their fields. A class is registered when
 * it is first used, rather than by its initializer.
 */
final class EventClass {
    private static final Map<Class<?>, EventClass> KNOWN = new ConcurrentHashMap<>();
    /** Stands for a class that waits for a call of {@code FlightRecorder.register}. */
    private static final EventClass UNREGISTERED = new EventClass();

    final EventConfiguration configuration;
    private final List<Setting> settings = new ArrayList<>();
    private final Class<?>[] types;
    private final long[] offsets;

    /** A method with {@code @SettingDefinition}, and the control that is its argument. */
    private record Setting(Method method, SettingControl control) {}

    private EventClass() {
        configuration = null;
        types = null;
        offsets = null;
    }

    private EventClass(Class<?> type, EventConfiguration configuration) {
        this.configuration = configuration;
        List<Field> fields = Utils.getVisibleEventFields(type).stream().filter(EventClass::isRecorded).toList();
        types = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
        offsets = fields.stream().mapToLong(NativeMemory.UNSAFE::objectFieldOffset).toArray();
        // The JDK has made the controls in this order.
        List<SettingControl> controls = new ArrayList<>(Arrays.asList(configuration.settings()));
        for (Class<?> owner = type; !controls.isEmpty() && owner != Event.class; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (!controls.isEmpty() && method.isAnnotationPresent(SettingDefinition.class)
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {controls.getFirst().getClass()})) {
                    settings.add(new Setting(opened(method), controls.removeFirst()));
                }
            }
        }
    }

    static Method opened(Method method) {
        ((Target_AccessibleObject) (Object) method).setAccessible0(true);
        return method;
    }

    private static boolean isRecorded(Field field) {
        Class<?> type = field.getType();
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && (type.isPrimitive() || type == String.class || type == Thread.class || type == Class.class);
    }

    static void configure(Class<?> type, EventConfiguration configuration) {
        KNOWN.put(type, new EventClass(type, configuration));
    }

    /** Returns the class's configuration, or null if the class has not been registered. */
    static EventConfiguration configurationOf(Class<?> type) {
        return KNOWN.getOrDefault(type, UNREGISTERED).configuration;
    }

    static List<Class<?>> registered() {
        return KNOWN.keySet().stream().filter(type -> configurationOf(type) != null).toList();
    }

    /** Returns the description of a class. It registers a new class, unless that has {@code @Registered(false)}. */
    static EventClass of(Class<?> type) {
        EventClass known = KNOWN.get(type);
        if (known != null) {
            return known;
        }
        Registered registered = type.getAnnotation(Registered.class);
        if (registered == null || registered.value()) {
            MetadataRepository.getInstance().register(type.asSubclass(Event.class));
        }
        return KNOWN.computeIfAbsent(type, unused -> UNREGISTERED);
    }

    /** Returns the description of an event's class, or null if the event is disabled. */
    static EventClass ifEnabled(Object event) {
        if (!Monitoring.RECORDS) {
            return null;
        }
        Builder.requireBoot("asks whether an event is recorded");
        EventClass type = Recorder.isRecording ? of(event.getClass()) : UNREGISTERED;
        return type != UNREGISTERED && type.configuration.isEnabled() ? type : null;
    }

    boolean accepts(Object event, long duration) {
        boolean accepts = configuration.shouldCommit(duration);
        for (int i = 0; accepts && i < settings.size(); i++) {
            try {
                accepts = (Boolean) settings.get(i).method.invoke(event, settings.get(i).control);
            } catch (InvocationTargetException thrown) {
                NativeMemory.UNSAFE.throwException(thrown.getCause());
            } catch (IllegalAccessException impossible) {
                throw new UndeclaredThrowableException(impossible);
            }
        }
        return accepts;
    }

    void write(Object event, long start, long duration) {
        PlatformEventType type = configuration.platformEventType();
        Thread thread = Thread.currentThread();
        if (ThreadEvents.isExcluded(thread)
                || type.hasThrottle() && !configuration.shouldThrottleCommit(start + duration)) {
            return;
        }
        Entry entry = new Entry(type, start);
        entry.number(duration);
        entry.thread(thread);
        entry.ownStack(type);
        for (int i = 0; i < types.length; i++) {
            field(entry, event, types[i], offsets[i]);
        }
        Recorder.commit(entry);
    }

    private static void field(Entry entry, Object event, Class<?> type, long offset) {
        Unsafe unsafe = NativeMemory.UNSAFE;
        if (type == String.class) {
            entry.string((String) unsafe.getReference(event, offset));
        } else if (type == long.class) {
            entry.number(unsafe.getLong(event, offset));
        } else if (type == int.class) {
            entry.integer(unsafe.getInt(event, offset));
        } else if (type == boolean.class || type == byte.class) {
            entry.raw(unsafe.getByte(event, offset), 1);
        } else if (type == short.class || type == char.class) {
            entry.number(unsafe.getChar(event, offset));
        } else if (type == float.class) {
            entry.raw(unsafe.getInt(event, offset), Float.BYTES);
        } else if (type == double.class) {
            entry.raw(unsafe.getLong(event, offset), Double.BYTES);
        } else if (type == Class.class) {
            entry.type((Class<?>) unsafe.getReference(event, offset));
        } else {
            entry.thread(unsafe.getReference(event, offset));
        }
    }

    @TargetClass(AccessibleObject.class)
    static final class Target_AccessibleObject {
        @Alias
        native boolean setAccessible0(boolean flag);
    }

    /** In an image without the recorder, these methods compile to nothing, like the JDK's. */
    @TargetClass(Event.class)
    static final class Target_Event {
        @Inject
        private transient long eventStart, eventDuration;

        @Substitute
        void begin() {
            if (Monitoring.RECORDS) {
                eventStart = Clock.ticks();
            }
        }

        @Substitute
        void end() {
            if (Monitoring.RECORDS) {
                eventDuration = eventStart == 0 ? 0 : Clock.ticks() - eventStart;
            }
        }

        @Substitute
        boolean isEnabled() {
            return ifEnabled(this) != null;
        }

        @Substitute
        boolean shouldCommit() {
            EventClass type = ifEnabled(this);
            return type != null && type.accepts(this, eventDuration);
        }

        @Substitute
        void commit() {
            EventClass type = ifEnabled(this);
            if (type == null) {
                return;
            } else if (eventStart == 0) {
                eventStart = Clock.ticks();
            } else if (eventDuration == 0) {
                eventDuration = Clock.ticks() - eventStart;
            }
            if (type.accepts(this, eventDuration)) {
                type.write(this, eventStart, eventDuration);
            }
        }
    }
}
