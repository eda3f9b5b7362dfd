import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Each job takes its input paths and then its output path. */
class SqlJobs {
  private final SparkSession spark;

  SqlJobs(SparkSession spark, int reducers) {
    this.spark = spark;
    spark.conf().set("spark.sql.shuffle.partitions", reducers);
  }

  void wordCount(String[] paths) {
    spark.read().text(paths[0]).createOrReplaceTempView("lines");
    write("SELECT word, count(*) FROM (SELECT explode(split(value, ' ')) AS word FROM lines) GROUP BY word", paths[1]);
  }

  void teraSort(String[] paths) {
    spark.read().text(paths[0]).orderBy("value").write().text(paths[1]);
  }

  void join(String[] paths) {
    table("customers", "customer STRING, name STRING", paths[0]);
    table("orders", "id STRING, customer STRING, product STRING, amount STRING", paths[1]);
    write("SELECT customer, name, id, product, amount FROM customers JOIN orders USING (customer)", paths[2]);
  }

  void invertedIndex(String[] paths) {
    table("documents", "id INT, text STRING", paths[0]);
    write("""
        SELECT word, concat_ws(',', CAST(sort_array(collect_set(id)) AS ARRAY<STRING>))
        FROM (SELECT id, explode(split(text, ' ')) AS word FROM documents) GROUP BY word""", paths[1]);
  }

  void secondarySort(String[] paths) {
    table("readings", "sensor STRING, time LONG, reading STRING", paths[0]);
    write("""
        SELECT sensor, concat_ws(',', sort_array(collect_list(struct(time, reading))).reading)
        FROM readings GROUP BY sensor""", paths[1]);
  }

  void pageRank(String[] paths) {
    table("pages", "page INT, rank LONG, links STRING", paths[0]);
    Dataset<Row> graph = spark.sql("SELECT *, CAST(split(links, ',') AS ARRAY<INT>) AS targets FROM pages");
    graph.repartition(graph.col("page")).cache().createOrReplaceTempView("round0");
    for (int round = 1; round <= 5; round++) {
      spark.sql("""
          SELECT page, 150000 + coalesce(received, 0) AS rank, links, targets FROM round0 LEFT JOIN (
            SELECT page, sum(share) AS received FROM (
              SELECT explode(targets) AS page, rank * 85 DIV (100 * size(targets)) AS share FROM round%d
            ) GROUP BY page
          ) USING (page)""".formatted(round - 1)).createOrReplaceTempView("round" + round);
    }
    write("SELECT page, rank, links FROM round5", paths[1]);
    spark.catalog().clearCache();
  }

  private void table(String name, String schema, String path) {
    spark.read().schema(schema).option("sep", "\t").csv(path).createOrReplaceTempView(name);
  }

  private void write(String query, String path) {
    spark.sql(query).selectExpr("concat_ws('\t', *)").write().text(path);
  }
}
