import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The steps that every driver here shares. */
class Jobs {
  static Job of(Configuration conf, Class<?> key, Class<?> value, Class<? extends Reducer<?, ?, ?, ?>> reducer)
      throws IOException {
    Job job = Job.getInstance(conf);
    job.setJarByClass(Jobs.class);
    job.setMapOutputKeyClass(key);
    job.setMapOutputValueClass(value);
    job.setReducerClass(reducer);
    job.setOutputValueClass(Text.class);
    return job;
  }

  static void run(Job job, String output) throws Exception {
    FileOutputFormat.setOutputPath(job, new Path(output));
    if (!job.waitForCompletion(true)) throw new IOException(job.getStatus().getFailureInfo());
  }
}
