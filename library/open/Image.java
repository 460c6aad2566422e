package rimage.rt.open;

import java.util.Arrays;
import rimage.rt.annotate.RunDependent;
import rimage.rt.loaders.Modules;
import rimage.rt.reflect.RunTimeMirror;

/** Reads the record of one of the image's own classes. The compiler's {@code open/src/tables.rs} has the format. */
final class Image {
    @RunDependent
    private static byte[] records;

    @RunDependent
    static Object[] objects;

    /** For each link, the index of its method's class, and {@code index of the method << 1 | is virtual}. */
    @RunDependent
    static int[] links;

    @RunDependent
    static Routine[] linkTargets;

    private int at;

    private Image(int at) {
        this.at = at;
    }

    /** The first record is empty, and serves the types that have none. */
    static boolean hasFile(Class<?> type) {
        return records[RunTimeMirror.view(type).imageRecord] != 0;
    }

    static LoadedClass describe(Class<?> type) {
        Image record = new Image(RunTimeMirror.view(type).imageRecord);
        boolean hasRecord = record.at != 0;
        LoadedClass loaded = hasRecord && record.number() != 0
                ? new LoadedClass(Archive.find(type.getName().replace('.', '/')).bytes(), type.getName(), false)
                : new LoadedClass();
        loaded.type = type;
        loaded.isTrusted = Modules.isOfJdk(type.getModule());
        if (hasRecord) {
            record.readFields(loaded);
            record.readMethods(loaded);
        }
        return loaded;
    }

    private int number() {
        int number = 0;
        for (int shift = 0;; shift += 7) {
            number |= (records[at] & 0x7f) << shift;
            if (records[at++] >= 0) {
                return number;
            }
        }
    }

    private void readFields(LoadedClass loaded) {
        for (int i = 0, count = number(); i < count; i++) {
            LoadedField field = loaded.fields[i];
            int word = number();
            if (!field.isStatic()) {
                field.offset = word >>> 2;
            } else if (word >>> 2 != 0) {
                field.cell = objects[(word >>> 2) - 1];
            }
            field.isVolatile = (word & 2) != 0;
            if ((word & 1) != 0) {
                String holder = field.isStatic() ? "(" : "(Ljava/lang/Object;";
                field.accessors = new LoadedMethod[] {
                    withCode(LoadedMethod.accessor(loaded, holder + ")" + field.descriptor)),
                    withCode(LoadedMethod.accessor(loaded, holder + field.descriptor + ")V")),
                };
            }
        }
    }

    private void readMethods(LoadedClass loaded) {
        for (int count = number(); count > 0; count--) {
            int index = number() - 1;
            if (index < 0) {
                index = loaded.methods.length;
                loaded.methods = Arrays.copyOf(loaded.methods, index + 1);
                loaded.methods[index] = new LoadedMethod(
                        loaded, index, number(), (String) objects[number()], (String) objects[number()], false);
            }
            withCode(loaded.methods[index]);
        }
    }

    /** Returns null if the method has no compiled code. */
    private LoadedMethod withCode(LoadedMethod method) {
        method.entry = number() - 1;
        method.thunk = method.entry < 0 ? null : (Thunk) objects[number()];
        return method.thunk == null ? null : method;
    }
}
