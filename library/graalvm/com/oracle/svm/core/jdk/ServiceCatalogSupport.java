package com.oracle.svm.core.jdk;

import java.util.Set;
import rimage.hosted.Requests;

/** An internal class of GraalVM, through which a feature keeps providers of a service out of the image. */
public final class ServiceCatalogSupport {
    private ServiceCatalogSupport() {}

    public static ServiceCatalogSupport singleton() {
        return new ServiceCatalogSupport();
    }

    public void removeServicesFromServicesCatalog(String service, Set<String> providers) {
        providers.forEach(Requests::excludeProvider);
    }
}
