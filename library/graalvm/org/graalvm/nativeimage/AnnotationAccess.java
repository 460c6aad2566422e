package org.graalvm.nativeimage;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;

/** Reads annotations as reflection does. */
public final class AnnotationAccess {
    private AnnotationAccess() {}

    public static boolean isAnnotationPresent(AnnotatedElement element, Class<? extends Annotation> type) {
        return element.isAnnotationPresent(type);
    }

    public static <T extends Annotation> T getAnnotation(AnnotatedElement element, Class<T> type) {
        return element.getAnnotation(type);
    }

    @SuppressWarnings("unchecked")
    public static Class<? extends Annotation>[] getAnnotationTypes(AnnotatedElement element) {
        return Arrays.stream(element.getAnnotations()).map(Annotation::annotationType).toArray(Class[]::new);
    }
}
