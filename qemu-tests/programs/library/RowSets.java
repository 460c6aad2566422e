// The JDK's row sets find their provider and their messages.
// needs: system
// slow: it brings in XML and the locale data
// stress: 500
import java.sql.SQLException;
import java.sql.Types;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;

public class RowSets {
    public static void main(String[] args) throws SQLException {
        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
        RowSetMetaDataImpl columns = new RowSetMetaDataImpl();
        columns.setColumnCount(1);
        columns.setColumnName(1, "name");
        columns.setColumnType(1, Types.VARCHAR);
        rows.setMetaData(columns);
        rows.moveToInsertRow();
        rows.updateString(1, "first");
        rows.insertRow();
        rows.moveToCurrentRow();
        rows.first();
        System.out.println(rows.getString("name") + " " + rows.size() + " " + rows.getSyncProvider().getProviderID());
        try {
            rows.getString(2);
        } catch (SQLException failure) {
            System.out.println(failure.getMessage());
        }
    }
}
