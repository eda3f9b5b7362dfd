import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.examples.QuasiMonteCarlo;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.examples.terasort.TeraGen;
import org.apache.hadoop.examples.terasort.TeraValidate;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.util.ToolRunner;

/** Runs Apache Hadoop on request, in one JVM. A request is a line of URL-encoded words; so is its answer. */
public class HadoopPeer {
  private static final Configuration BASE = new Configuration();

  public static void main(String[] args) throws Exception {
    BASE.set("hadoop.tmp.dir", args[0]);
    BASE.set("mapreduce.jobtracker.staging.root.dir", args[0] + "/staging");
    BASE.setInt("mapreduce.client.completion.pollinterval", 5);
    BASE.setInt("mapreduce.client.progressmonitor.pollinterval", 5);
    BASE.setInt("mapreduce.task.io.sort.mb", 4);
    PrintStream answers = System.out;
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      String[] words = Arrays.stream(line.split(" "))
          .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8))
          .toArray(String[]::new);
      Configuration conf = new Configuration(BASE);
      String[] rest = new GenericOptionsParser(conf, Arrays.copyOfRange(words, 1, words.length)).getRemainingArgs();
      String answer;
      try {
        answer = answer(words[0], conf, rest);
      } catch (Exception failure) {
        answer = "FAILED " + StringUtils.stringifyException(failure);
      }
      answers.println(URLEncoder.encode(answer, StandardCharsets.UTF_8));
    }
    System.exit(0);
  }

  private static String answer(String command, Configuration conf, String[] args) throws Exception {
    switch (command) {
      case "wordcount": return countersOf(wordCount(conf, args[0], args[1]));
      case "streaming": return countersOf(Job.getInstance(new Streaming().configure(conf, args)));
      case "teragen": return String.valueOf(ToolRunner.run(conf, new TeraGen(), args));
      case "teravalidate": return String.valueOf(ToolRunner.run(conf, new TeraValidate(), args));
      case "pi":
        return QuasiMonteCarlo.estimatePi(Integer.parseInt(args[0]), Long.parseLong(args[1]), new Path(args[2]), conf).toString();
      case "write-sequence": return writeSequence(conf, new Path(args[0]), args[1], args[2], Integer.parseInt(args[3]));
      case "read-sequence": return readSequence(conf, new Path(args[0]));
      default: throw new IllegalArgumentException(command);
    }
  }

  /** StreamJob.createJob takes no configuration. */
  private static class Streaming extends StreamJob {
    JobConf configure(Configuration conf, String[] args) throws Exception {
      setConf(conf);
      argv_ = args;
      init();
      for (String step : new String[] {"preProcessArgs", "parseArgv", "postProcessArgs"}) {
        callPrivate(StreamJob.class, this, step);
      }
      setJobConf();
      jobConf_.setUseNewMapper(false);
      jobConf_.setUseNewReducer(false);
      return jobConf_;
    }
  }

  private static void callPrivate(Class<?> type, Object target, String name) throws Exception {
    Method method = type.getDeclaredMethod(name);
    method.setAccessible(true);
    method.invoke(target);
  }

  private static Job wordCount(Configuration conf, String input, String output) throws Exception {
    Job job = Job.getInstance(conf);
    job.setMapperClass(WordCount.TokenizerMapper.class);
    job.setCombinerClass(WordCount.IntSumReducer.class);
    job.setReducerClass(WordCount.IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(output));
    return job;
  }

  private static String countersOf(Job job) throws Exception {
    // Connecting to the local runner sets the number of maps to 1. Put it back, to split as on a cluster.
    String maps = job.getConfiguration().get("mapreduce.job.maps");
    callPrivate(Job.class, job, "connect");
    job.getConfiguration().set("mapreduce.job.maps", maps);
    if (!job.waitForCompletion(false)) throw new IllegalStateException("The job failed");
    StringJoiner lines = new StringJoiner("\n");
    for (CounterGroup group : job.getCounters()) {
      for (Counter counter : group) lines.add(counter.getDisplayName() + "=" + counter.getValue());
    }
    return lines.toString();
  }

  /** Record n has the key n and the value "value n", n % 7 times over. */
  private static String writeSequence(Configuration conf, Path path, String mode, String codec, int count) throws Exception {
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.set(new Text("note"), new Text("metadata ".repeat(100)));
    try (SequenceFile.Writer writer = SequenceFile.createWriter(conf,
        SequenceFile.Writer.file(path),
        SequenceFile.Writer.keyClass(IntWritable.class),
        SequenceFile.Writer.valueClass(Text.class),
        SequenceFile.Writer.metadata(metadata),
        SequenceFile.Writer.compression(SequenceFile.CompressionType.valueOf(mode),
            new CompressionCodecFactory(conf).getCodecByName(codec)))) {
      for (int n = 0; n < count; n++) writer.append(new IntWritable(n), new Text(("value " + n).repeat(n % 7)));
    }
    return "";
  }

  /** The compression mode, then each record as a line. */
  private static String readSequence(Configuration conf, Path path) throws Exception {
    try (SequenceFile.Reader reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(path))) {
      Writable key = (Writable) ReflectionUtils.newInstance(reader.getKeyClass(), conf);
      Writable value = (Writable) ReflectionUtils.newInstance(reader.getValueClass(), conf);
      StringBuilder text = new StringBuilder(reader.getCompressionType() + "\n");
      while (reader.next(key, value)) text.append(key).append('\t').append(value).append('\n');
      return text.toString();
    }
  }
}
