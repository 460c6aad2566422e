package org.graalvm.nativeimage.hosted;

import java.util.Locale;
import rimage.hosted.Requests;

/** Adds resources and bundles. */
public final class RuntimeResourceAccess {
    private RuntimeResourceAccess() {}

    public static void addResource(Module module, String name) {
        Requests.resource(module, "glob", name.replace("\\", "\\\\").replace("*", "\\*"));
    }

    public static void addResource(Module module, String name, byte[] contents) {
        Requests.contents(name, contents);
    }

    public static void addResourceBundle(Module module, String name) {
        Requests.resource(module, "bundle", name);
    }

    public static void addResourceBundle(Module module, String name, Locale[] locales) {
        addResourceBundle(module, name);
    }
}
