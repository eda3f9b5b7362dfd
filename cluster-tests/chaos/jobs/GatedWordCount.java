import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.GenericOptionsParser;

public class GatedWordCount {
  public static class Gated extends TokenCounterMapper {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      FileSystem fs = FileSystem.get(context.getConfiguration());
      String gate = context.getConfiguration().get("gate");
      int partition = context.getTaskAttemptID().getTaskID().getId();
      fs.mkdirs(new Path(gate + "/started/" + partition + "/" + System.getenv("TUSKER_FAULTS").split("\"")[1]));
      while (!fs.exists(new Path(gate + "/open/" + partition))) Thread.sleep(100);
    }
  }

  public static void main(String[] line) throws Exception {
    Configuration conf = new Configuration();
    String[] args = new GenericOptionsParser(conf, line).getRemainingArgs();
    Job job = Job.getInstance(conf, "gated word count");
    job.setJarByClass(GatedWordCount.class);
    job.setMapperClass(Gated.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
