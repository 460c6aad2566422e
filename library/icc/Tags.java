package rimage.rt.icc;

import java.awt.color.CMMException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads the data of one tag. Data that is missing, short or of the wrong type gives a {@link CMMException}. */
final class Tags {
    static final int MAX_CHANNELS = 15;

    private static final int CURVE = 0x63757276;
    private static final int FORMULA = 0x70617261;
    private static final int TABLE_8 = 0x6D667431;
    private static final int TABLE_16 = 0x6D667432;
    private static final int A_TO_B = 0x6D414220;
    private static final int B_TO_A = 0x6D424120;

    private final ByteBuffer data;
    private int at;

    Tags(byte[] tag) {
        require(tag != null);
        data = ByteBuffer.wrap(tag);
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new CMMException("LCMS error 13: Couldn't link the profiles");
        }
    }

    double[] xyz() {
        require(type() == IccProfile.XYZ);
        return numbers(3);
    }

    Curve curve() {
        int type = type();
        if (type == FORMULA) {
            return formula(data.getChar(take(4)));
        }
        require(type == CURVE);
        int count = data.getInt(take(4));
        if (count == 0 || count == 1) {
            return Curve.Formula.power(count == 0 ? 1 : data.getChar(take(2)) / 256.0);
        }
        return table(count, 2);
    }

    private Curve formula(int kind) {
        require(kind <= 4);
        double[] p = Arrays.copyOf(numbers("\1\3\4\5\7".charAt(kind)), 7);
        return switch (kind) {
            case 0 -> Curve.Formula.power(p[0]);
            case 1, 2 -> new Curve.Formula(p[0], p[1], p[2], 0, -p[2] / p[1], p[3], p[3]);
            default -> new Curve.Formula(p[0], p[1], p[2], p[3], p[4], p[5], p[6]);
        };
    }

    /** Reads a tag that holds a whole conversion between two colour spaces. */
    List<Stage> stages(int from, int to) {
        int type = type();
        int inputs = unsignedByte();
        int outputs = unsignedByte();
        require(inputs > 0 && inputs <= MAX_CHANNELS && outputs > 0 && outputs <= MAX_CHANNELS);
        int points = unsignedByte();
        take(1);
        if (type == A_TO_B || type == B_TO_A) {
            return elements(type == A_TO_B, inputs, outputs, from == IccProfile.LAB);
        }
        require(type == TABLE_8 || type == TABLE_16);
        int width = type == TABLE_8 ? 1 : 2;
        List<Stage> stages = new ArrayList<>();
        if (width == 2 && from == IccProfile.LAB) {
            stages.add(Stage.Recoding.TO_OLD_LAB);
        }
        Stage.Matrix matrix = new Stage.Matrix(3, numbers(9), null);
        if (inputs == 3 && !matrix.isIdentity()) {
            stages.add(matrix);
        }
        int inputSamples = width == 1 ? 256 : data.getChar(take(2));
        int outputSamples = width == 1 ? 256 : data.getChar(take(2));
        addTables(stages, inputs, inputSamples, width);
        if (points > 0) {
            int[] axes = new int[inputs];
            Arrays.fill(axes, points);
            stages.add(grid(axes, outputs, width, from == IccProfile.LAB));
        }
        addTables(stages, outputs, outputSamples, width);
        if (width == 2 && to == IccProfile.LAB) {
            stages.add(Stage.Recoding.FROM_OLD_LAB);
        }
        return stages;
    }

    private void addTables(List<Stage> stages, int channels, int samples, int width) {
        if (samples > 0) {
            Curve[] curves = new Curve[channels];
            for (int i = 0; i < channels; i++) {
                curves[i] = table(samples, width);
            }
            stages.add(new Stage.Curves(curves));
        }
    }

    /** Five offsets follow, from the connection space's side: curves, a matrix, curves, a grid and curves. */
    private List<Stage> elements(boolean leavesDevice, int inputs, int outputs, boolean isFromLab) {
        List<Stage> stages = new ArrayList<>();
        int offsets = take(20);
        int channels = inputs;
        for (int i = 0; i < 5; i++) {
            int element = leavesDevice ? 4 - i : i;
            at = data.getInt(offsets + 4 * element);
            if (at != 0) {
                Stage stage = switch (element) {
                    case 1 -> new Stage.Matrix(3, numbers(9), numbers(3));
                    case 3 -> describedGrid(inputs, outputs, isFromLab);
                    default -> curves(channels);
                };
                stages.add(stage);
                channels = stage.outputs();
            }
        }
        return stages;
    }

    private Stage curves(int channels) {
        Curve[] curves = new Curve[channels];
        for (int i = 0; i < channels; i++, at = (at + 3) & ~3) {
            curves[i] = curve();
        }
        return new Stage.Curves(curves);
    }

    private Grid describedGrid(int inputs, int outputs, boolean isFromLab) {
        int[] axes = new int[16];
        for (int i = 0; i < axes.length; i++) {
            axes[i] = unsignedByte();
        }
        return grid(Arrays.copyOf(axes, inputs), outputs, data.get(take(4)), isFromLab);
    }

    private Grid grid(int[] axes, int outputs, int width, boolean isFromLab) {
        long count = outputs;
        for (int points : axes) {
            count *= points;
            require(points > 1 && count <= data.limit());
        }
        return new Grid(axes, outputs, samples((int) count, width), isFromLab);
    }

    private Curve table(int count, int width) {
        require(count > 1 && count <= 0x7FFF);
        return new Curve.Table(samples(count, width));
    }

    private char[] samples(int count, int width) {
        require(width == 1 || width == 2);
        int start = take((long) count * width);
        char[] samples = new char[count];
        for (int i = 0; i < count; i++) {
            samples[i] = width == 1 ? (char) Words.fromByte(data.get(start + i)) : data.getChar(start + 2 * i);
        }
        return samples;
    }

    private double[] numbers(int count) {
        double[] numbers = new double[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = data.getInt(take(4)) / 65536.0;
        }
        return numbers;
    }

    private int type() {
        return data.getInt(take(8));
    }

    private int unsignedByte() {
        return data.get(take(1)) & 0xFF;
    }

    /** Moves past so many bytes, and returns where they start. */
    private int take(long bytes) {
        require(at >= 0 && bytes <= data.limit() - at);
        at += (int) bytes;
        return at - (int) bytes;
    }
}
