package rimage.rt.math;

import rimage.rt.annotate.Leaf;

/** The Rust runtime's fused multiply-add functions. */
final class Fused {
    private Fused() {}

    @Leaf("rt_fma")
    static native double multiplyAdd(double a, double b, double c);

    @Leaf("rt_fma_float")
    static native float multiplyAdd(float a, float b, float c);
}
