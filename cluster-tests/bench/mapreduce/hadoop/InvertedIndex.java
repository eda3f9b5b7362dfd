import java.io.IOException;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TreeSet;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

public class InvertedIndex {
  public static class Words extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable document = new IntWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      StringTokenizer tokens = new StringTokenizer(line.toString());
      document.set(Integer.parseInt(tokens.nextToken()));
      while (tokens.hasMoreTokens()) {
        word.set(tokens.nextToken());
        context.write(word, document);
      }
    }
  }

  public static class Postings extends Reducer<Text, IntWritable, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<IntWritable> documents, Context context)
        throws IOException, InterruptedException {
      TreeSet<Integer> distinct = new TreeSet<>();
      for (IntWritable document : documents) distinct.add(document.get());
      StringJoiner list = new StringJoiner(",");
      for (int document : distinct) list.add(Integer.toString(document));
      context.write(word, new Text(list.toString()));
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Jobs.of(options.getConfiguration(), Text.class, IntWritable.class, Postings.class);
    job.setMapperClass(Words.class);
    FileInputFormat.addInputPaths(job, options.getRemainingArgs()[0]);
    Jobs.run(job, options.getRemainingArgs()[1]);
  }
}
