import org.apache.spark.sql.api.java.UDF1;

/** The Java UDF of the Spark suite. */
public final class Root implements UDF1<Double, Double> {
    @Override
    public Double call(Double x) {
        return x == null ? null : Math.sqrt(x);
    }
}
