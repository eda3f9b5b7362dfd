import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Tags each value with its table. A customer has few orders, so no second sort key is needed. */
public class Join {
  public static class Customers extends Mapper<LongWritable, Text, Text, Text> {
    private final Text key = new Text();
    private final Text value = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      key.set(fields[0]);
      value.set("C" + fields[1]);
      context.write(key, value);
    }
  }

  public static class Orders extends Mapper<LongWritable, Text, Text, Text> {
    private final Text key = new Text();
    private final Text value = new Text();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      key.set(fields[1]);
      value.set("O" + fields[0] + "\t" + fields[2] + "\t" + fields[3]);
      context.write(key, value);
    }
  }

  public static class Pairs extends Reducer<Text, Text, Text, Text> {
    private final Text joined = new Text();

    @Override
    protected void reduce(Text customer, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<String> names = new ArrayList<>();
      List<String> orders = new ArrayList<>();
      for (Text value : values) (value.charAt(0) == 'C' ? names : orders).add(value.toString().substring(1));
      for (String order : orders) {
        for (String name : names) {
          joined.set(name + "\t" + order);
          context.write(customer, joined);
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    String[] paths = options.getRemainingArgs();
    Job job = Jobs.of(options.getConfiguration(), Text.class, Text.class, Pairs.class);
    MultipleInputs.addInputPath(job, new Path(paths[0]), TextInputFormat.class, Customers.class);
    MultipleInputs.addInputPath(job, new Path(paths[1]), TextInputFormat.class, Orders.class);
    Jobs.run(job, paths[2]);
  }
}
