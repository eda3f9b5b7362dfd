import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Mappers that stand in for WordCount's, through mapreduce.job.map.class. */
public class Mappers {
  public static class Broken extends WordCount.Words {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      Integer.parseInt(line.toString());
    }
  }

  /** Leaves a file of its process id and node in the directory test.gate, then waits for a file "open" there. */
  public static class Gated extends WordCount.Words {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      Path gate = Path.of(context.getConfiguration().get("test.gate"));
      Files.createFile(gate.resolve(ProcessHandle.current().pid() + "@" + System.getenv("TUSKER_NODE_NAME")));
      while (!Files.exists(gate.resolve("open"))) Thread.sleep(20);
    }
  }
}
