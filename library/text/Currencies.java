package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Currency;
import java.util.List;
import rimage.rt.Unsupported;

/** Reads the table of currencies at build time, since an image has no {@code java.home}. */
@TargetClass(Currency.class)
final class Currencies {
    @Alias
    static int formatVersion, dataVersion;

    @Alias
    static int[] mainTable;

    @Alias
    static List<?> specialCasesList, otherCurrenciesList;

    @Alias
    private static native int[] readIntArray(DataInputStream in, int count) throws IOException;

    @Alias
    private static native List<?> readSpecialCases(DataInputStream in, int count) throws IOException;

    @Alias
    private static native List<?> readOtherCurrencies(DataInputStream in, int count) throws IOException;

    /** Runs at build time, and does not read the file of overrides that the original supports. */
    @Substitute
    private static void initStatic() throws IOException {
        if (System.getProperty("java.util.currency.data") != null) {
            throw Unsupported.feature("The property java.util.currency.data");
        }
        DataInputStream in = new DataInputStream(Currency.class.getResourceAsStream("currency.data"));
        in.skipNBytes(Integer.BYTES);
        formatVersion = in.readInt();
        dataVersion = in.readInt();
        mainTable = readIntArray(in, 26 * 26);
        specialCasesList = readSpecialCases(in, in.readInt());
        otherCurrenciesList = readOtherCurrencies(in, in.readInt());
    }
}
