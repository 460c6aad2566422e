package rimage.rt.open;

/** Has the highest type number of the image. Its column in the dispatch table serves all types with a higher one. */
final class Defined {
    private Defined() {}
}
