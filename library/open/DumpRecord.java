package rimage.rt.open;

import java.nio.charset.StandardCharsets;
import rimage.rt.reflect.RunTimeMirror;

/**
 * Describes a defined type for heap dumps, which cannot run Java code. {@code rimage_abi::monitoring} has the format.
 */
final class DumpRecord {
    private static final int FIRST_FIELD = 4;

    private DumpRecord() {}

    static Object[] of(Class<?> type) {
        LoadedField[] fields = type.isArray() ? new LoadedField[0] : RunTimeMirror.view(type).loaded.fields;
        int[] places = new int[fields.length];
        Object[] record = new Object[FIRST_FIELD + 2 * fields.length];
        record[0] = type.getName().replace('/', '+').replace('.', '/').getBytes(StandardCharsets.UTF_8);
        record[1] = type.getSuperclass();
        record[2] = type.getClassLoader();
        record[3] = places;
        for (int i = 0; i < fields.length; i++) {
            places[i] = fields[i].offset << 8 | fields[i].letter;
            record[FIRST_FIELD + 2 * i] = fields[i].name.getBytes(StandardCharsets.UTF_8);
            record[FIRST_FIELD + 2 * i + 1] = fields[i].isStatic() ? fields[i].cell() : null;
        }
        return record;
    }
}
