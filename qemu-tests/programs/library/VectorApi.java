// The Vector API with constant species, which become instructions, and with masks and species that only the run knows.
// java: --add-modules jdk.incubator.vector
// javac: --add-modules jdk.incubator.vector
// build: --add-modules jdk.incubator.vector
// needs: linux
// older-cpu: Nehalem max
// stress: 500
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import jdk.incubator.vector.*;

public class VectorApi {
    static final Random RANDOM = new Random(4);
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Long> LONGS = LongVector.SPECIES_512;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_128;
    static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_256;
    static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_128;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_256;
    static Object kept;

    static void show(String name, Object... values) {
        System.out.println(name + " " + Arrays.deepHashCode(values));
    }

    static void ints(int[] a, int[] b) {
        IntVector sum = IntVector.zero(INTS), least = IntVector.broadcast(INTS, 7);
        for (int i = 0; i < INTS.loopBound(a.length); i += INTS.length()) {
            IntVector x = IntVector.fromArray(INTS, a, i), y = IntVector.fromArray(INTS, b, i);
            sum = sum.add(x.mul(y));
            least = least.min(x.neg());
            x.lanewise(LSHL, 35).lanewise(XOR, y.lanewise(ASHR, i)).sub(y.lanewise(LSHR, 3)).abs().intoArray(a, i);
        }
        kept = sum;
        show("ints", a, sum.reduceLanes(ADD), least.reduceLanes(MIN), sum.reduceLanes(XOR), sum.reduceLanes(MUL), kept.toString());
    }

    static void longs(long[] a) {
        long most = 0;
        for (int i = 0; i < LONGS.loopBound(a.length); i += LONGS.length()) {
            LongVector x = LongVector.fromArray(LONGS, a, i);
            x.mul(x).max(x.lanewise(ASHR, 70)).and(-3L).intoArray(a, i);
            most ^= x.reduceLanes(MAX);
        }
        show("longs", a, most);
    }

    static void reals(float[] a, double[] b) {
        for (int i = 0; i < FLOATS.loopBound(a.length); i += FLOATS.length()) {
            FloatVector x = FloatVector.fromArray(FLOATS, a, i);
            x.fma(x, x.mul(x).neg()).add(x.abs().sqrt()).max(x.div(3f)).intoArray(a, i);
        }
        double least = 0;
        for (int i = 0; i < DOUBLES.loopBound(b.length); i += DOUBLES.length()) {
            DoubleVector x = DoubleVector.fromArray(DOUBLES, b, i);
            x.min(-0.0).sub(x.neg()).intoArray(b, i);
            least = Math.min(least, x.reduceLanes(MIN));
        }
        show("reals", a, b, least);
    }

    static void narrow(byte[] a, short[] b, char[] c) {
        long sum = 0;
        for (int i = 0; i < BYTES.loopBound(a.length); i += BYTES.length()) {
            ByteVector x = ByteVector.fromArray(BYTES, a, i);
            x.lanewise(LSHR, 11).add(x.lanewise(ASHR, 2)).max(x.lanewise(LSHL, 1).neg()).mul(x).or((byte) -128).intoArray(a, i);
            sum += x.reduceLanes(ADD);
        }
        for (int i = 0; i < SHORTS.loopBound(b.length); i += SHORTS.length()) {
            ShortVector x = ShortVector.fromArray(SHORTS, b, i), y = ShortVector.fromCharArray(SHORTS, c, i);
            x.mul(y).min(x.lanewise(LSHR, 19)).intoArray(b, i);
            y.sub((short) 300).intoCharArray(c, i);
        }
        show("narrow", a, b, c, sum);
    }

    static void masksAndShapes(VectorSpecies<Integer> species, int[] a) {
        int count = 0;
        for (int i = 0; i < a.length; i += species.length()) {
            VectorMask<Integer> inside = species.indexInRange(i, a.length);
            IntVector x = IntVector.fromArray(species, a, i, inside);
            count += x.lt(0).trueCount();
            x.add(x, x.compare(GT, 5)).blend(1, x.eq(0)).rearrange(species.iotaShuffle(1, 1, true)).intoArray(a, i, inside);
        }
        IntVector first = IntVector.fromArray(species, a, 0);
        show("masks", a, count, first.convert(I2F, 0).toString(), first.reinterpretAsBytes().toString());
    }

    static void segments(byte[] bytes) {
        MemorySegment segment = MemorySegment.ofArray(bytes);
        for (long at = 1; at + INTS.vectorByteSize() <= bytes.length; at += INTS.vectorByteSize()) {
            IntVector.fromMemorySegment(INTS, segment, at, ByteOrder.BIG_ENDIAN).add(1).intoMemorySegment(segment, at, ByteOrder.LITTLE_ENDIAN);
        }
        show("segments", bytes);
    }

    static void failures(int[] a) {
        try {
            for (int i = 0; ; i += INTS.length()) IntVector.fromArray(INTS, a, i).add(1).intoArray(a, i);
        } catch (IndexOutOfBoundsException failure) {
            show(failure.getMessage(), a);
        }
        try {
            IntVector.fromArray(INTS, a, 0).div(IntVector.zero(INTS));
        } catch (ArithmeticException failure) {
            System.out.println(failure.getClass());
        }
        try {
            IntVector.fromArray(INTS, a, 0).add(IntVector.zero(IntVector.SPECIES_128));
        } catch (ClassCastException failure) {
            System.out.println(failure.getClass());
        }
    }

    public static void main(String[] args) {
        for (int length : new int[] {37, 200}) {
            byte[] bytes = new byte[length];
            short[] shorts = new short[length];
            char[] chars = new char[length];
            float[] floats = new float[length];
            RANDOM.nextBytes(bytes);
            for (int i = 0; i < length; i++) {
                shorts[i] = (short) RANDOM.nextInt();
                chars[i] = (char) RANDOM.nextInt();
                floats[i] = i % 17 == 0 ? Float.NaN : RANDOM.nextFloat() - 0.5f;
            }
            ints(RANDOM.ints(length).toArray(), RANDOM.ints(length).toArray());
            longs(RANDOM.longs(length).toArray());
            reals(floats, RANDOM.doubles(length, -1, 1).toArray());
            narrow(bytes, shorts, chars);
            masksAndShapes(length < 100 ? IntVector.SPECIES_64 : INTS, RANDOM.ints(length, -9, 9).toArray());
            segments(bytes);
            failures(RANDOM.ints(length).toArray());
        }
    }
}
