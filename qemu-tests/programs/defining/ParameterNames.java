// Reflection accepts a parameter without a name, and refuses an index that is not a text's.
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.MalformedParametersException;

public class ParameterNames extends ClassLoader {
    /** An interface with the method `void run(int)`, whose parameter has the name at this index of the pool. */
    static byte[] withName(int index) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        for (int half : new int[] {0xcafe, 0xbabe, 0, 52, 8}) out.writeShort(half);
        for (String text : new String[] {"Job", "java/lang/Object", "run", "(I)V", "MethodParameters"}) {
            out.write(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        for (int half : new int[] {0x601, 6, 7, 0, 0, 1, 0x401, 3, 4, 1, 5, 0, 5}) out.writeShort(half);
        out.write(1);
        for (int half : new int[] {index, 0, 0}) out.writeShort(half);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        for (int index : new int[] {0, 3, 6, 99}) {
            byte[] file = withName(index);
            Class<?> type = new ParameterNames().defineClass("Job", file, 0, file.length);
            try {
                System.out.println(type.getMethod("run", int.class).getParameters()[0].getName());
            } catch (MalformedParametersException refused) {
                System.out.println("refused " + index);
            }
        }
    }
}
