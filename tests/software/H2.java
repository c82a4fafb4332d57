// h2.jar
import java.sql.*;

public class H2 {
    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop"); Statement statement = connection.createStatement()) {
            statement.execute("create table sale(id int primary key, item varchar(20), price decimal(8, 2), sold date)");
            try (PreparedStatement insert = connection.prepareStatement("insert into sale values(?, ?, ?, date '2024-02-29')")) {
                for (int id = 0; id < 200; id++) {
                    insert.setInt(1, id);
                    insert.setString(2, "item" + id % 3);
                    insert.setDouble(3, id * 1.25);
                    insert.execute();
                }
            }
            ResultSet rows = statement.executeQuery("select item, count(*), sum(price), max(sold) from sale group by item order by 1");
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getInt(2) + " " + rows.getBigDecimal(3) + " " + rows.getDate(4));
            try {
                statement.execute("insert into sale values(1, 'again', 0, null)");
            } catch (SQLException duplicate) {
                System.out.println(duplicate.getSQLState());
            }
        }
    }
}
