package rimage.rt.jpeg;

import static rimage.rt.NativeMemory.UNSAFE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import javax.imageio.IIOException;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** The functions of {@code rt-core/desktop/src/jpeg}, which describes them. */
final class Codec {
    /** How pixels relate to components, in the order of {@code color.rs}. */
    enum Conversion { NONE, RGB, CMYK, LUMA, GREY_AS_RGB }

    private static final int SETTINGS_SIZE = 16;
    private static final int COMPONENT_SIZE = 132;

    private Codec() {}

    @Transition("rt_desktop_jpeg_decoder_new")
    private static native long decoderNew(long stream, int length, int isStrict);

    @Transition("rt_desktop_jpeg_decode")
    private static native int decode(long decoder, int y, int conversion, long pixels, int length);

    @Transition("rt_desktop_jpeg_decoder_free")
    private static native void decoderFree(long decoder);

    @Transition("rt_desktop_jpeg_encode")
    private static native long encode(long settings, long components, long pixels);

    @Transition("rt_desktop_jpeg_encoded_free")
    private static native void encodedFree(long encoded);

    /** Gives the rows of a stream that {@link Parser} has checked, from the top down. */
    static final class Decoder implements AutoCloseable {
        private final Conversion conversion;
        private final int rowSize;
        /** One row, and then the stream. */
        private final long memory;
        private long decoder;

        Decoder(Segments stream, Conversion conversion, int rowSize, boolean isStrict) {
            this.conversion = conversion;
            this.rowSize = rowSize;
            memory = NativeMemory.allocate((long) rowSize + stream.size());
            NativeMemory.write(memory + rowSize, stream.array(), 0, stream.size());
            decoder = decoderNew(memory + rowSize, stream.size(), isStrict ? 1 : 0);
        }

        boolean advanceTo(int y) {
            if (decoder != 0 && decode(decoder, y, conversion.ordinal(), memory, rowSize) == 0) {
                decoder = 0;
            }
            return decoder != 0;
        }

        /** Fills the array with a part of a row. */
        void read(int y, int start, byte[] samples) throws IIOException {
            if (!advanceTo(y)) {
                throw new IIOException("Cannot decode the JPEG data: it is corrupt, or memory is short");
            }
            Objects.checkFromIndexSize(start, samples.length, rowSize);
            NativeMemory.read(memory + start, samples, 0, samples.length);
        }

        @Override
        public void close() {
            decoderFree(decoder);
            Imports.free(memory);
        }
    }

    /** Collects the rows of an image, and encodes them. */
    static final class Encoder implements AutoCloseable {
        private final Frame frame;
        private final int rowSize;
        private final int headerSize;
        /** The settings, the components and the pixels. */
        private final long memory;

        Encoder(Frame frame) {
            this.frame = frame;
            rowSize = frame.width() * frame.components().length;
            headerSize = SETTINGS_SIZE + COMPONENT_SIZE * frame.components().length;
            memory = NativeMemory.allocate(headerSize + (long) rowSize * frame.height());
        }

        void put(int y, byte[] row) {
            Objects.checkIndex(y, frame.height());
            Objects.checkFromIndexSize(0, rowSize, row.length);
            NativeMemory.write(memory + headerSize + (long) y * rowSize, row, 0, rowSize);
        }

        byte[] finish(Conversion conversion, Tables tables, int restartInterval, boolean optimizes)
                throws IIOException {
            ByteBuffer header = ByteBuffer.allocate(headerSize).order(ByteOrder.nativeOrder());
            header.putInt(conversion.ordinal()).putChar((char) frame.width()).putChar((char) frame.height());
            header.putChar((char) frame.components().length).putChar((char) restartInterval);
            header.putChar((char) (frame.isProgressive() ? 1 : 0)).putChar((char) (optimizes ? 1 : 0));
            for (Frame.Component component : frame.components()) {
                header.putChar((char) component.across()).putChar((char) component.down());
                for (int divisor : tables.divisors(component.table())) {
                    header.putChar((char) divisor);
                }
            }
            NativeMemory.write(memory, header.array(), 0, headerSize);
            long encoded = encode(memory, memory + SETTINGS_SIZE, memory + headerSize);
            if (encoded == 0) {
                throw new IIOException("Insufficient memory to encode the JPEG data");
            }
            try {
                return NativeMemory.bytes(UNSAFE.getLong(encoded), Math.toIntExact(UNSAFE.getLong(encoded + 8)));
            } finally {
                encodedFree(encoded);
            }
        }

        @Override
        public void close() {
            Imports.free(memory);
        }
    }
}
