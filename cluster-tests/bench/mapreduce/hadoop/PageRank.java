import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Ranks are whole millionths, so that sums in any order are equal. */
public class PageRank {
  static final int ROUNDS = 5;

  /** A page's own links, or else a share of another's rank. */
  public static class Message implements Writable {
    final Text links = new Text();
    long share;

    @Override
    public void write(DataOutput out) throws IOException {
      links.write(out);
      if (links.getLength() == 0) out.writeLong(share);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      links.readFields(in);
      share = links.getLength() == 0 ? in.readLong() : 0;
    }
  }

  public static class Spread extends Mapper<LongWritable, Text, IntWritable, Message> {
    private final IntWritable page = new IntWritable();
    private final Message message = new Message();

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      String[] fields = line.toString().split("\t");
      String[] targets = fields[2].split(",");
      page.set(Integer.parseInt(fields[0]));
      message.links.set(fields[2]);
      context.write(page, message);
      message.links.clear();
      message.share = Long.parseLong(fields[1]) * 85 / (100 * targets.length);
      for (String target : targets) {
        page.set(Integer.parseInt(target));
        context.write(page, message);
      }
    }
  }

  public static class Gather extends Reducer<IntWritable, Message, IntWritable, Text> {
    private final Text line = new Text();

    @Override
    protected void reduce(IntWritable page, Iterable<Message> messages, Context context)
        throws IOException, InterruptedException {
      long rank = 150_000;
      String links = "";
      for (Message message : messages) {
        rank += message.share;
        if (message.links.getLength() > 0) links = message.links.toString();
      }
      line.set(rank + "\t" + links);
      context.write(page, line);
    }
  }

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    String[] paths = options.getRemainingArgs();
    String input = paths[0];
    for (int round = 1; round <= ROUNDS; round++) {
      Job job = Jobs.of(options.getConfiguration(), IntWritable.class, Message.class, Gather.class);
      job.setMapperClass(Spread.class);
      FileInputFormat.addInputPaths(job, input);
      input = round == ROUNDS ? paths[1] : paths[1] + "-" + round;
      Jobs.run(job, input);
    }
  }
}
