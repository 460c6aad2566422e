package rimage.rt.java2d;

import static sun.java2d.loops.SurfaceType.*;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.annotate.Optional;
import sun.java2d.loops.Blit;
import sun.java2d.loops.BlitBg;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.DrawGlyphList;
import sun.java2d.loops.DrawGlyphListAA;
import sun.java2d.loops.DrawGlyphListLCD;
import sun.java2d.loops.DrawLine;
import sun.java2d.loops.DrawParallelogram;
import sun.java2d.loops.DrawPath;
import sun.java2d.loops.DrawPolygons;
import sun.java2d.loops.DrawRect;
import sun.java2d.loops.FillParallelogram;
import sun.java2d.loops.FillPath;
import sun.java2d.loops.FillRect;
import sun.java2d.loops.FillSpans;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.loops.GraphicsPrimitiveMgr;
import sun.java2d.loops.MaskBlit;
import sun.java2d.loops.MaskFill;
import sun.java2d.loops.ScaledBlit;
import sun.java2d.loops.SurfaceType;
import sun.java2d.loops.TransformHelper;

/**
 * Tells the JDK which loops exist. They are those that it has in C, and no more: where one is missing the JDK goes
 * through an intermediate image, which rounds differently.
 */
final class Registry {
    /** Stands for the address of a C function, which the JDK only compares with zero. */
    private static final long NATIVE = 1;

    private final List<GraphicsPrimitive> loops = new ArrayList<>(1024);
    private final List<SurfaceType> binary = List.of(ByteBinary1Bit, ByteBinary2Bit, ByteBinary4Bit);
    /** The targets with a loop for {@code Src} through a mask. */
    private final List<SurfaceType> plain = List.of(IntRgb, IntArgb, IntArgbPre, IntBgr, IntRgbx, ThreeByteBgr,
            FourByteAbgr, FourByteAbgrPre, Ushort555Rgb, Ushort565Rgb, ByteGray, UshortGray);
    private final List<SurfaceType> undithered = with(plain, Index8Gray, Index12Gray);
    private final List<SurfaceType> blended = with(undithered, ByteIndexed, UshortIndexed);
    private final List<SurfaceType> common = with(blended, Ushort555Rgbx);
    private final List<SurfaceType> ofBitmask = List.of(
            IntRgb, IntBgr, ThreeByteBgr, Ushort555Rgb, Ushort565Rgb, ByteGray, ByteIndexed, UshortIndexed);

    private static List<SurfaceType> with(List<SurfaceType> types, SurfaceType... more) {
        List<SurfaceType> all = new ArrayList<>(types);
        all.addAll(Arrays.asList(more));
        return all;
    }

    private static List<SurfaceType> without(List<SurfaceType> types, SurfaceType... fewer) {
        List<SurfaceType> rest = new ArrayList<>(types);
        rest.removeAll(Arrays.asList(fewer));
        return rest;
    }

    private void solids() {
        for (SurfaceType target : with(binary, AnyInt, AnyShort, AnyByte, Any3Byte, Any4Byte)) {
            for (CompositeType mode : List.of(CompositeType.SrcNoEa, CompositeType.Xor)) {
                loops.add(new FillRect(NATIVE, AnyColor, mode, target));
                loops.add(new FillSpans(NATIVE, AnyColor, mode, target));
                loops.add(new FillPath(NATIVE, AnyColor, mode, target));
                loops.add(new DrawLine(NATIVE, AnyColor, mode, target));
                loops.add(new DrawRect(NATIVE, AnyColor, mode, target));
                loops.add(new DrawPolygons(NATIVE, AnyColor, mode, target));
                loops.add(new DrawPath(NATIVE, AnyColor, mode, target));
                loops.add(new DrawGlyphList(NATIVE, AnyColor, mode, target));
            }
            loops.add(new DrawGlyphListAA(NATIVE, AnyColor, CompositeType.Xor, target));
            if (!binary.contains(target)) {
                loops.add(new FillParallelogram(NATIVE, AnyColor, CompositeType.SrcNoEa, target));
                loops.add(new DrawParallelogram(NATIVE, AnyColor, CompositeType.SrcNoEa, target));
            }
        }
    }

    private void masks() {
        for (SurfaceType target : plain) {
            loops.add(new MaskFill(NATIVE, AnyColor, CompositeType.Src, target));
        }
        for (SurfaceType target : undithered) {
            loops.add(new MaskFill(NATIVE, AnyColor, CompositeType.SrcOver, target));
            loops.add(new MaskBlit(NATIVE, IntArgb, CompositeType.SrcOver, target));
            loops.add(new MaskBlit(NATIVE, IntArgbPre, CompositeType.SrcOver, target));
        }
        for (SurfaceType target : with(blended, IntArgbBm)) {
            loops.add(new MaskFill(NATIVE, AnyColor, CompositeType.AnyAlpha, target));
            loops.add(new MaskBlit(NATIVE, IntArgb, CompositeType.AnyAlpha, target));
            loops.add(new MaskBlit(NATIVE, IntArgbPre, CompositeType.AnyAlpha, target));
        }
        for (SurfaceType target : blended) {
            loops.add(new MaskBlit(NATIVE, IntRgb, CompositeType.AnyAlpha, target));
        }
        loops.add(new MaskBlit(NATIVE, IntBgr, CompositeType.AnyAlpha, IntBgr));
        loops.add(new MaskBlit(NATIVE, FourByteAbgrPre, CompositeType.AnyAlpha, IntArgbPre));
        loops.add(new MaskBlit(NATIVE, FourByteAbgrPre, CompositeType.SrcOver, IntArgbPre));
        loops.add(new MaskBlit(NATIVE, IntArgb, CompositeType.SrcOver, Ushort4444Argb));
        loops.add(new MaskBlit(NATIVE, Ushort4444Argb, CompositeType.SrcOver, Ushort565Rgb));
    }

    private void binaryImages() {
        for (SurfaceType type : binary) {
            loops.add(new Blit(NATIVE, type, CompositeType.SrcNoEa, type));
            loops.add(new Blit(NATIVE, type, CompositeType.SrcNoEa, IntArgb));
            loops.add(new Blit(NATIVE, IntArgb, CompositeType.SrcNoEa, type));
            loops.add(new Blit(NATIVE, IntArgb, CompositeType.Xor, type));
            loops.add(new MaskBlit(NATIVE, type, CompositeType.AnyAlpha, IntArgb));
            loops.add(new MaskBlit(NATIVE, IntArgb, CompositeType.AnyAlpha, type));
            loops.add(new MaskFill(NATIVE, AnyColor, CompositeType.AnyAlpha, type));
            loops.add(new DrawGlyphListAA(NATIVE, AnyColor, CompositeType.SrcNoEa, type));
        }
    }

    private void converts(SurfaceType source, List<SurfaceType> targets) {
        for (SurfaceType target : targets) {
            loops.add(new Blit(NATIVE, source, CompositeType.SrcNoEa, target));
            loops.add(new ScaledBlit(NATIVE, source, CompositeType.SrcNoEa, target));
        }
    }

    private void conversions() {
        converts(IntRgb, common);
        converts(ThreeByteBgr, common);
        converts(ByteGray, common);
        converts(IntArgb, with(common, IntArgbBm));
        converts(ByteIndexed, with(without(common, UshortIndexed), IntArgbBm));
        converts(IntArgbBm, with(ofBitmask, IntArgbBm));
        converts(Index8Gray, List.of(ByteGray, Index8Gray, Index12Gray, IntBgr));
        converts(Index12Gray,
                List.of(ByteGray, ByteIndexed, Index8Gray, Index12Gray, IntArgb, IntBgr, IntRgb, UshortIndexed));
        converts(IntBgr, List.of(IntRgb));
        converts(UshortIndexed, List.of(IntRgb));
        converts(UshortGray, List.of(ByteGray));
        for (SurfaceType type : List.of(IntArgbPre, IntBgr, IntRgbx, FourByteAbgr, FourByteAbgrPre, Ushort555Rgb,
                Ushort555Rgbx, Ushort565Rgb, UshortGray, UshortIndexed)) {
            converts(type, List.of(type, IntArgb));
        }
        loops.add(new Blit(NATIVE, IntArgbBm, CompositeType.SrcNoEa, IntArgb));
        loops.add(new Blit(NATIVE, Ushort4444Argb, CompositeType.SrcNoEa, Ushort4444Argb));
        loops.add(new ScaledBlit(NATIVE, UshortGray, CompositeType.SrcNoEa, Index8Gray));
        loops.add(new ScaledBlit(NATIVE, UshortGray, CompositeType.SrcNoEa, Index12Gray));
    }

    private void bitmask(SurfaceType source, List<SurfaceType> targets, List<SurfaceType> scaledTargets) {
        for (SurfaceType target : targets) {
            loops.add(new Blit(NATIVE, source, CompositeType.SrcOverNoEa, target));
            loops.add(new BlitBg(NATIVE, source, CompositeType.SrcNoEa, target));
        }
        for (SurfaceType target : scaledTargets) {
            loops.add(new ScaledBlit(NATIVE, source, CompositeType.SrcOverNoEa, target));
        }
    }

    private void others() {
        List<SurfaceType> scaled = without(common, Index8Gray, Index12Gray);
        bitmask(ByteIndexedBm, with(common, IntArgbBm), with(scaled, IntArgbBm));
        bitmask(IntArgbBm, ofBitmask, without(scaled, IntArgbPre));
        for (SurfaceType target : with(common, IntArgbBm)) {
            loops.add(new Blit(NATIVE, IntArgb, CompositeType.Xor, target));
            loops.add(new DrawGlyphListAA(NATIVE, AnyColor, CompositeType.SrcNoEa, target));
        }
        for (SurfaceType target : List.of(IntRgb, IntBgr, IntRgbx, ThreeByteBgr, Ushort555Rgb, Ushort555Rgbx,
                Ushort565Rgb)) {
            loops.add(new DrawGlyphListLCD(NATIVE, AnyColor, CompositeType.SrcNoEa, target));
        }
        for (SurfaceType type : List.of(IntRgb, IntBgr, IntRgbx, IntArgbBm, ThreeByteBgr, Ushort555Rgb, Ushort555Rgbx,
                Ushort565Rgb, ByteGray, UshortGray)) {
            loops.add(new Blit(NATIVE, type, CompositeType.Xor, type));
        }
        for (SurfaceType source : with(without(undithered, Ushort555Rgb, Ushort565Rgb, UshortGray),
                IntArgbBm, ByteIndexed, ByteIndexedBm)) {
            loops.add(new TransformHelper(NATIVE, source, CompositeType.SrcNoEa, IntArgbPre));
        }
    }

    static GraphicsPrimitive[] all() {
        Registry registry = new Registry();
        registry.solids();
        registry.masks();
        registry.binaryImages();
        registry.conversions();
        registry.others();
        return registry.loops.toArray(new GraphicsPrimitive[0]);
    }

    @Optional
    @TargetClass(className = "sun.java2d.loops.GraphicsPrimitiveMgr")
    static final class Target_GraphicsPrimitiveMgr {
        @Substitute
        private static void initIDs(Class<?> a, Class<?> b, Class<?> c, Class<?> d, Class<?> e, Class<?> f, Class<?> g,
                Class<?> h, Class<?> i, Class<?> j, Class<?> k) {}

        @Substitute
        private static void registerNativeLoops() {
            GraphicsPrimitiveMgr.register(all());
        }
    }
}
