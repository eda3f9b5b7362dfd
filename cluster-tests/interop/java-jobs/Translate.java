import java.io.FileReader;
import java.io.IOException;
import java.net.URI;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Replaces words by way of a cached file and a cached archive. Usage: Translate IN OUT FILE ARCHIVE */
public class Translate extends Mapper<LongWritable, Text, Text, NullWritable> {
  private final Properties dictionary = new Properties();

  @Override
  protected void setup(Context context) throws IOException {
    dictionary.load(new FileReader("verbs"));
    dictionary.load(new FileReader("more/pronouns.txt"));
  }

  @Override
  protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
    String[] words = line.toString().split(" ");
    for (int i = 0; i < words.length; i++) words[i] = dictionary.getProperty(words[i], words[i]);
    context.write(new Text(String.join(" ", words)), NullWritable.get());
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(Translate.class);
    job.setMapperClass(Translate.class);
    job.setNumReduceTasks(0);
    job.addCacheFile(new URI(args[2] + "#verbs"));
    job.addCacheArchive(new URI(args[3] + "#more"));
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
