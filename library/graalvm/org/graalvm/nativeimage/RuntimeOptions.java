package org.graalvm.nativeimage;

import java.util.List;
import rimage.rt.management.HeapOption;

/** Reads and changes the run-time options that have no other interface in Java. */
public final class RuntimeOptions {
    private RuntimeOptions() {}

    public static void set(String name, Object value) {
        known(name).set(value);
    }

    @SuppressWarnings("unchecked")
    public static <T> T get(String name) {
        return (T) known(name).get();
    }

    public static List<Descriptor> listDescriptors() {
        return List.of(HeapOption.values());
    }

    /** Returns null if there is no such option. */
    public static Descriptor getDescriptor(String name) {
        return listDescriptors().stream().filter(option -> option.name().equals(name)).findFirst().orElse(null);
    }

    private static HeapOption known(String name) {
        if (getDescriptor(name) instanceof HeapOption option) {
            return option;
        }
        throw new IllegalArgumentException("Unknown option: " + name + ". An image has " + listDescriptors());
    }

    public interface Descriptor {
        String name();

        String help();

        boolean deprecated();

        String deprecatedMessage();

        Class<?> valueType();

        Object defaultValue();

        Object convertValue(String value) throws IllegalArgumentException;
    }
}
