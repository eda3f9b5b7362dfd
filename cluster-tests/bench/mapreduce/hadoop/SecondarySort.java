import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.StringJoiner;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** With raw comparators, so that sorting decodes no key. */
public class SecondarySort {
  public static class Key implements WritableComparable<Key> {
    final Text sensor = new Text();
    long time;

    @Override
    public void write(DataOutput out) throws IOException {
      sensor.write(out);
      out.writeLong(time);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      sensor.readFields(in);
      time = in.readLong();
    }

    @Override
    public int compareTo(Key other) {
      int bySensor = sensor.compareTo(other.sensor);
      return bySensor != 0 ? bySensor : Long.compare(time, other.time);
    }

    /** It chooses the reducer, so it leaves out the time. */
    @Override
    public int hashCode() {
      return sensor.hashCode();
    }
  }

  public static class BySensor extends WritableComparator {
    private final Text.Comparator texts = new Text.Comparator();

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return texts.compare(a, aStart, aLength - Long.BYTES, b, bStart, bLength - Long.BYTES);
    }
  }

  public static class BySensorAndTime extends BySensor {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      int bySensor = super.compare(a, aStart, aLength, b, bStart, bLength);
      if (bySensor != 0) return bySensor;
      return Long.compare(readLong(a, aStart + aLength - Long.BYTES), readLong(b, bStart + bLength - Long.BYTES));
    }
  }

  public static class Readings extends Mapper<LongWritable, Text, Key, IntWritable> {
    private final Key key = new Key();
    private final IntWritable reading = new IntWritable();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      key.sensor.set(fields[0]);
      key.time = Long.parseLong(fields[1]);
      reading.set(Integer.parseInt(fields[2]));
      context.write(key, reading);
    }
  }

  public static class Series extends Reducer<Key, IntWritable, Text, Text> {
    @Override
    protected void reduce(Key key, Iterable<IntWritable> readings, Context context)
        throws IOException, InterruptedException {
      StringJoiner series = new StringJoiner(",");
      for (IntWritable reading : readings) series.add(reading.toString());
      context.write(key.sensor, new Text(series.toString()));
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    Job job = Jobs.of(options.getConfiguration(), Key.class, IntWritable.class, Series.class);
    job.setMapperClass(Readings.class);
    job.setSortComparatorClass(BySensorAndTime.class);
    job.setGroupingComparatorClass(BySensor.class);
    FileInputFormat.addInputPaths(job, options.getRemainingArgs()[0]);
    Jobs.run(job, options.getRemainingArgs()[1]);
  }
}
