import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.LongSumReducer;

/** Counts words by their length, on the old API. Usage: OldApiLengths IN OUT */
public class OldApiLengths extends MapReduceBase implements Mapper<LongWritable, Text, IntWritable, LongWritable> {
  public void map(LongWritable offset, Text line, OutputCollector<IntWritable, LongWritable> output, Reporter reporter)
      throws IOException {
    for (String word : line.toString().split(" ")) output.collect(new IntWritable(word.length()), new LongWritable(1));
  }

  public static void main(String[] args) throws IOException {
    JobConf job = new JobConf(OldApiLengths.class);
    job.setMapperClass(OldApiLengths.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.setInputPaths(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    JobClient.runJob(job);
  }
}
