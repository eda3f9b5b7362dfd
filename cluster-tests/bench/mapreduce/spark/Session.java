import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;

/** A running session. It does the job on each line of its input, API JOB REDUCERS PATH..., and then says so. */
public class Session {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    for (String request; (request = requests.readLine()) != null; System.out.println("done")) {
      String[] words = request.split(" ");
      int reducers = Integer.parseInt(words[2]);
      Object jobs = words[0].equals("SQL") ? new SqlJobs(spark, reducers) : new RddJobs(spark, reducers);
      Object paths = Arrays.copyOfRange(words, 3, words.length);
      jobs.getClass().getDeclaredMethod(words[1], String[].class).invoke(jobs, paths);
    }
    spark.stop();
  }
}
