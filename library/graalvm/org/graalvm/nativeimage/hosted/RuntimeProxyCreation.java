package org.graalvm.nativeimage.hosted;

import rimage.hosted.Requests;

/** Lets the image make proxies for a list of interfaces. */
public final class RuntimeProxyCreation {
    private RuntimeProxyCreation() {}

    public static void register(Class<?>... interfaces) {
        Requests.proxy(interfaces, "");
    }
}
