package rimage.rt.icc;

import static rimage.rt.icc.IccProfile.LAB;
import static rimage.rt.icc.IccProfile.XYZ;
import static rimage.rt.icc.Stage.D50;
import static rimage.rt.icc.Stage.MAX_XYZ;

import java.awt.color.ICC_Profile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.icc.Stage.Curves;
import rimage.rt.icc.Stage.Matrix;
import rimage.rt.icc.Stage.Recoding;

/** Turns a chain of profiles into stages. */
final class Linker {
    private static final int[] COLORANTS = {
        ICC_Profile.icSigRedColorantTag, ICC_Profile.icSigGreenColorantTag, ICC_Profile.icSigBlueColorantTag
    };
    private static final int[] TONE_CURVES = {
        ICC_Profile.icSigRedTRCTag, ICC_Profile.icSigGreenTRCTag, ICC_Profile.icSigBlueTRCTag
    };
    /** The black that version 4 of the format gives its perceptual tables. */
    private static final double[] PERCEPTUAL_BLACK = {0.00336, 0.0034731, 0.00287};

    private final List<Stage> stages = new ArrayList<>();
    private final int intent;
    /** The colour space in which the stages so far end. */
    private int space;

    private Linker(int intent, int space) {
        this.intent = intent;
        this.space = space;
    }

    static List<Stage> link(IccProfile[] profiles, int intent) {
        Tags.require(intent >= 0 && intent <= ICC_Profile.icAbsoluteColorimetric);
        Linker linker = new Linker(intent, profiles[0].colorSpace());
        for (int i = 0; i < profiles.length; i++) {
            linker.add(i == 0 ? null : profiles[i - 1], profiles[i]);
            // Colours go into a device in the middle, and out of it again.
            if (i > 0 && i < profiles.length - 1 && !isConnection(profiles[i].colorSpace())) {
                linker.add(profiles[i], profiles[i]);
            }
        }
        return linker.stages;
    }

    /** Throws a {@code CMMException} if conversions use this tag and cannot read the data. */
    static void check(int signature, byte[] data) {
        Tags tag = new Tags(data);
        switch (signature) {
            case ICC_Profile.icSigRedColorantTag, ICC_Profile.icSigGreenColorantTag, ICC_Profile.icSigBlueColorantTag,
                    ICC_Profile.icSigMediaWhitePointTag -> tag.xyz();
            case ICC_Profile.icSigRedTRCTag, ICC_Profile.icSigGreenTRCTag, ICC_Profile.icSigBlueTRCTag,
                    ICC_Profile.icSigGrayTRCTag -> tag.curve();
            case ICC_Profile.icSigAToB0Tag, ICC_Profile.icSigAToB1Tag, ICC_Profile.icSigAToB2Tag,
                    ICC_Profile.icSigBToA0Tag, ICC_Profile.icSigBToA1Tag, ICC_Profile.icSigBToA2Tag ->
                tag.stages(XYZ, XYZ);
            default -> Tags.require(data.length > 8);
        }
    }

    private static boolean isConnection(int space) {
        return space == XYZ || space == LAB;
    }

    private void add(IccProfile previous, IccProfile profile) {
        if (profile.isLink()) {
            boolean isAdjusted = previous != null && profile.profileClass() == IccProfile.ABSTRACT;
            moveTo(profile.colorSpace(), isAdjusted ? adjustment(previous, profile) : null);
            Tags.require(addTable(profile, ICC_Profile.icSigAToB0Tag, profile.connectionSpace()));
        } else if (previous == null || !isConnection(space)) {
            moveTo(profile.colorSpace(), null);
            leaveDevice(profile);
        } else {
            moveTo(profile.connectionSpace(), adjustment(previous, profile));
            enterDevice(profile);
        }
    }

    /** {@code adjustment} applies to XYZ, and may be null. */
    private void moveTo(int target, Matrix adjustment) {
        if (adjustment != null) {
            moveTo(XYZ, null);
            append(adjustment);
        }
        if (space != target) {
            Tags.require(isConnection(space) && isConnection(target));
            append(target == LAB ? Recoding.XYZ_TO_LAB : Recoding.LAB_TO_XYZ);
            space = target;
        }
    }

    private void leaveDevice(IccProfile profile) {
        int target = profile.connectionSpace();
        if (addTable(profile, ICC_Profile.icSigAToB0Tag, target)) {
            return;
        }
        if (space == IccProfile.GRAY) {
            append(new Curves(curve(profile, ICC_Profile.icSigGrayTRCTag)));
            append(target == LAB
                    ? new Matrix(1, new double[] {1, 0, 0}, new double[] {0, 128.0 / 255, 128.0 / 255})
                    : new Matrix(1, new double[] {D50[0] / MAX_XYZ, 1 / MAX_XYZ, D50[2] / MAX_XYZ}, null));
            space = target;
        } else {
            append(toneCurves(profile, false));
            append(colorants(profile).times(1 / MAX_XYZ));
            space = XYZ;
            moveTo(target, null);
        }
    }

    private void enterDevice(IccProfile profile) {
        if (addTable(profile, ICC_Profile.icSigBToA0Tag, profile.colorSpace())) {
            return;
        }
        if (profile.colorSpace() == IccProfile.GRAY) {
            append(new Matrix(3, space == LAB ? new double[] {1, 0, 0} : new double[] {0, MAX_XYZ, 0}, null));
            append(new Curves(curve(profile, ICC_Profile.icSigGrayTRCTag).inverse()));
        } else {
            moveTo(XYZ, null);
            append(colorants(profile).inverse().times(MAX_XYZ));
            append(toneCurves(profile, true));
        }
        space = profile.colorSpace();
    }

    /** Adds the intent's table, or else the perceptual one. Returns whether there is either. */
    private boolean addTable(IccProfile profile, int perceptualTag, int target) {
        int own = perceptualTag + (intent == ICC_Profile.icAbsoluteColorimetric ? 1 : intent);
        byte[] tag = profile.tag(profile.has(own) ? own : perceptualTag);
        if (tag == null) {
            return false;
        }
        for (Stage stage : new Tags(tag).stages(space, target)) {
            append(stage);
        }
        space = target;
        return true;
    }

    /** Drops stages that cancel, and joins matrices. */
    private void append(Stage stage) {
        Stage last = stages.isEmpty() ? null : stages.getLast();
        Tags.require(last == null || last.outputs() == stage.inputs());
        if (stage instanceof Recoding recoding && recoding.undoes(last)) {
            stages.removeLast();
        } else if (last instanceof Matrix first && first.isPlain() && stage instanceof Matrix next && next.isPlain()) {
            stages.removeLast();
            if (!first.then(next).isIdentity()) {
                stages.add(first.then(next));
            }
        } else {
            stages.add(stage);
        }
    }

    private static Curve curve(IccProfile profile, int signature) {
        return new Tags(profile.tag(signature)).curve();
    }

    /** Channels with equal data share a curve, and so the tables that are made of it. */
    private static Curves toneCurves(IccProfile profile, boolean isInverse) {
        Curve[] curves = new Curve[3];
        for (int i = 0; i < 3; i++) {
            if (i > 0 && Arrays.equals(profile.tag(TONE_CURVES[i]), profile.tag(TONE_CURVES[i - 1]))) {
                curves[i] = curves[i - 1];
            } else {
                curves[i] = isInverse ? curve(profile, TONE_CURVES[i]).inverse() : curve(profile, TONE_CURVES[i]);
            }
        }
        return new Curves(curves);
    }

    private static Matrix colorants(IccProfile profile) {
        double[] cells = new double[9];
        for (int i = 0; i < 9; i++) {
            cells[i] = new Tags(profile.tag(COLORANTS[i % 3])).xyz()[i / 3];
        }
        return new Matrix(3, cells, null);
    }

    /** Scales one medium's white to the other's, or moves its black. Returns null if that changes next to nothing. */
    private Matrix adjustment(IccProfile from, IccProfile to) {
        boolean isAbsolute = intent == ICC_Profile.icAbsoluteColorimetric;
        if (!isAbsolute && (intent == ICC_Profile.icRelativeColorimetric || !to.isVersion4())) {
            return null;
        }
        double[] source = isAbsolute ? white(from) : black(from);
        double[] target = isAbsolute ? white(to) : black(to);
        double[] scales = new double[3];
        double[] offsets = new double[3];
        double change = 0;
        for (int i = 0; i < 3; i++) {
            scales[i] = isAbsolute ? source[i] / target[i] : (target[i] - D50[i]) / (source[i] - D50[i]);
            offsets[i] = isAbsolute ? 0 : D50[i] * (1 - scales[i]) / MAX_XYZ;
            change += Math.abs(scales[i] - 1) + Math.abs(offsets[i]);
        }
        return change < 0.002 ? null : Matrix.diagonal(scales, offsets);
    }

    private static double[] white(IccProfile profile) {
        byte[] tag = profile.tag(ICC_Profile.icSigMediaWhitePointTag);
        boolean isAdapted = !profile.isVersion4() && profile.profileClass() == IccProfile.DISPLAY;
        return tag == null || isAdapted ? D50 : new Tags(tag).xyz();
    }

    /** The grey that is as light as the device's darkest colour. */
    private double[] black(IccProfile profile) {
        int device = profile.colorSpace();
        boolean hasCurves = profile.has(device == IccProfile.GRAY ? ICC_Profile.icSigGrayTRCTag : TONE_CURVES[0]);
        if (!profile.isLink() && profile.isVersion4() && !hasCurves) {
            return PERCEPTUAL_BLACK;
        }
        float[] darkest = switch (device) {
            case IccProfile.GRAY -> new float[1];
            case IccProfile.RGB -> new float[3];
            case LAB -> new float[] {0, 128f / 255, 128f / 255};
            case IccProfile.CMY -> new float[] {1, 1, 1};
            case IccProfile.CMYK -> new float[] {1, 1, 1, 1};
            default -> null;
        };
        if (profile.isLink() || darkest == null || !hasCurves && !profile.has(ICC_Profile.icSigAToB0Tag + intent)) {
            return new double[3];
        }
        Linker toLab = new Linker(profile.isVersion4() ? ICC_Profile.icRelativeColorimetric : intent, device);
        toLab.leaveDevice(profile);
        toLab.moveTo(LAB, null);
        float[] lab = Conversion.evaluate(toLab.stages.toArray(new Stage[0]), darkest);
        double y = Recoding.expand((Math.clamp(lab[0] * 100.0, 0, 50) + 16) / 116);
        return new double[] {y * D50[0], y, y * D50[2]};
    }
}
