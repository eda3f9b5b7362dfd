import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.StringJoiner;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Orders rows by their first column descending, then by their second. Usage: SecondarySort IN OUT */
public class SecondarySort {
  public static class Key implements WritableComparable<Key> {
    String name;
    int rank;

    public void write(DataOutput out) throws IOException {
      out.writeUTF(name);
      out.writeInt(rank);
    }

    public void readFields(DataInput in) throws IOException {
      name = in.readUTF();
      rank = in.readInt();
    }

    public int compareTo(Key other) {
      return name.equals(other.name) ? Integer.compare(rank, other.rank) : other.name.compareTo(name);
    }
  }

  public static class ByName extends WritableComparator {
    public ByName() {
      super(Key.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Key) b).name.compareTo(((Key) a).name);
    }
  }

  public static class Rows extends Mapper<LongWritable, Text, Key, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] columns = line.toString().split(" ");
      Key key = new Key();
      key.name = columns[0];
      key.rank = Integer.parseInt(columns[1]);
      context.write(key, new Text("(" + columns[1] + "," + columns[2] + ")"));
    }
  }

  public static class Joined extends Reducer<Key, Text, Text, Text> {
    @Override
    protected void reduce(Key key, Iterable<Text> values, Context context) throws IOException, InterruptedException {
      StringJoiner row = new StringJoiner(" ");
      for (Text value : values) row.add(value.toString());
      context.write(new Text(key.name), new Text(row.toString()));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJarByClass(SecondarySort.class);
    job.setMapperClass(Rows.class);
    job.setMapOutputKeyClass(Key.class);
    job.setGroupingComparatorClass(ByName.class);
    job.setReducerClass(Joined.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
