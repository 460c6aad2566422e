package rimage.rt.reflect;

import rimage.rt.annotate.Stable;

/** A generic signature or encoded annotations. An image that holds one also holds the classes that it names. */
final class Attribute {
    @Stable
    private String signature;

    @Stable
    private byte[] bytes;

    private Attribute() {}

    /** An empty signature stands for none. */
    static Attribute ofSignature(String signature) {
        Attribute attribute = new Attribute();
        attribute.signature = signature;
        return signature.isEmpty() ? null : attribute;
    }

    static Attribute ofBytes(byte[] bytes) {
        Attribute attribute = new Attribute();
        attribute.bytes = bytes;
        return bytes == null ? null : attribute;
    }

    static String signature(Attribute attribute) {
        return attribute == null ? null : attribute.signature;
    }

    static byte[] bytes(Attribute attribute) {
        return attribute == null ? null : attribute.bytes;
    }
}
