import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Each job takes its input paths and then its output path. */
class RddJobs {
  private final JavaSparkContext spark;
  private final int reducers;

  RddJobs(SparkSession session, int reducers) {
    this.spark = new JavaSparkContext(session.sparkContext());
    this.reducers = reducers;
  }

  void wordCount(String[] paths) {
    JavaRDD<String> words = spark.textFile(paths[0]).flatMap(line -> Arrays.asList(line.split(" ")).iterator());
    write(words.mapToPair(word -> new Tuple2<>(word, 1)).reduceByKey(Integer::sum, reducers), paths[1]);
  }

  void teraSort(String[] paths) {
    spark.textFile(paths[0]).mapToPair(line -> new Tuple2<>(line.substring(0, 10), line.substring(10)))
        .sortByKey(true, reducers).map(row -> row._1 + row._2).saveAsTextFile(paths[1]);
  }

  void join(String[] paths) {
    JavaPairRDD<String, String> names = table(paths[0]).mapToPair(row -> new Tuple2<>(row[0], row[1]));
    JavaPairRDD<String, String> orders =
        table(paths[1]).mapToPair(row -> new Tuple2<>(row[1], row[0] + "\t" + row[2] + "\t" + row[3]));
    write(names.join(orders, reducers).mapValues(pair -> pair._1 + "\t" + pair._2), paths[2]);
  }

  void invertedIndex(String[] paths) {
    JavaPairRDD<String, Integer> uses = table(paths[0]).flatMapToPair(row -> {
      Integer document = Integer.valueOf(row[0]);
      return Arrays.stream(row[1].split(" ")).map(word -> new Tuple2<>(word, document)).iterator();
    });
    write(uses.groupByKey(reducers).mapValues(documents -> {
      TreeSet<Integer> distinct = new TreeSet<>();
      documents.forEach(distinct::add);
      return commaSeparated(distinct);
    }), paths[1]);
  }

  void secondarySort(String[] paths) {
    JavaPairRDD<String, long[]> readings = table(paths[0])
        .mapToPair(row -> new Tuple2<>(row[0], new long[] {Long.parseLong(row[1]), Long.parseLong(row[2])}));
    write(readings.groupByKey(reducers).mapValues(series -> {
      TreeMap<Long, Long> byTime = new TreeMap<>();
      for (long[] reading : series) byTime.put(reading[0], reading[1]);
      return commaSeparated(byTime.values());
    }), paths[1]);
  }

  void pageRank(String[] paths) {
    HashPartitioner byPage = new HashPartitioner(reducers);
    JavaPairRDD<Integer, Tuple2<Long, String>> graph = table(paths[0])
        .mapToPair(row -> new Tuple2<>(Integer.valueOf(row[0]), new Tuple2<>(Long.valueOf(row[1]), row[2])))
        .partitionBy(byPage).cache();
    JavaPairRDD<Integer, Tuple2<Long, String>> pages = graph;
    for (int round = 1; round <= 5; round++) {
      JavaPairRDD<Integer, Long> received = pages.values().flatMapToPair(page -> {
        String[] targets = page._2.split(",");
        Long share = page._1 * 85 / (100 * targets.length);
        List<Tuple2<Integer, Long>> shares = new ArrayList<>();
        for (String target : targets) shares.add(new Tuple2<>(Integer.valueOf(target), share));
        return shares.iterator();
      }).reduceByKey(byPage, Long::sum);
      pages = graph.leftOuterJoin(received).mapValues(page -> new Tuple2<>(150_000 + page._2.or(0L), page._1._2));
    }
    write(pages.mapValues(page -> page._1 + "\t" + page._2), paths[1]);
    graph.unpersist();
  }

  private JavaRDD<String[]> table(String path) {
    return spark.textFile(path).map(line -> line.split("\t"));
  }

  private static String commaSeparated(Iterable<?> items) {
    StringJoiner list = new StringJoiner(",");
    for (Object item : items) list.add(item.toString());
    return list.toString();
  }

  private static void write(JavaPairRDD<?, ?> pairs, String path) {
    pairs.map(pair -> pair._1 + "\t" + pair._2).saveAsTextFile(path);
  }
}
