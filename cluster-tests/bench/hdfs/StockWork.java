import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Times steps of work on Apache's client, once warm. Prints NAME SECONDS COUNT for each. */
public class StockWork extends Configured implements Tool {
  private static final int CALLERS = 64;
  private static final int FILES_PER_DIRECTORY = 100;
  private static final int MEBIBYTE = 1 << 20;

  private interface Call {
    long make(int serial) throws Exception;
  }

  private FileSystem fs;
  private boolean isWarm;

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new StockWork(), args));
  }

  /** The arguments are "stream MEBIBYTES" or "calls FILES". */
  @Override
  public int run(String[] args) throws Exception {
    fs = FileSystem.get(getConf());
    int size = Integer.parseInt(args[1]);
    for (int amount : new int[] {Math.max(1, size / 4), size}) {
      Path top = new Path("/stock/" + amount + "-" + isWarm);
      if (args[0].equals("stream")) stream(top, amount);
      else calls(top, amount);
      isWarm = true;
    }
    return 0;
  }

  private void stream(Path file, int mebibytes) throws Exception {
    byte[] buffer = new byte[MEBIBYTE];
    new Random(1).nextBytes(buffer);
    time("write", () -> {
      try (OutputStream out = fs.create(file)) {
        for (int i = 0; i < mebibytes; i++) out.write(buffer);
      }
      return fs.getFileStatus(file).getLen();
    });
    time("read", () -> {
      long length = 0;
      try (InputStream in = fs.open(file)) {
        for (int count; (count = in.read(buffer)) >= 0; ) length += count;
      }
      return length;
    });
  }

  private void calls(Path top, int files) throws Exception {
    int directories = Math.max(1, files / FILES_PER_DIRECTORY);
    Path[] paths = new Path[files];
    for (int i = 0; i < files; i++) paths[i] = new Path(top, i % directories + "/file-" + i);
    timeCalls("create", files, i -> {
      fs.create(paths[i]).close();
      return 1;
    });
    timeCalls("stat", files, i -> fs.getFileStatus(paths[i]).isFile() ? 1 : 0);
    timeCalls("list", files / 5, i -> fs.listStatus(paths[i].getParent()).length);
    timeCalls("rename", files, i -> fs.rename(paths[i], paths[i].suffix(".moved")) ? 1 : 0);
    timeCalls("delete", files, i -> fs.delete(paths[i].suffix(".moved"), false) ? 1 : 0);
  }

  private void timeCalls(String name, int count, Call call) throws Exception {
    AtomicInteger next = new AtomicInteger();
    ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    time(name, () -> {
      List<Future<Long>> callers = new ArrayList<>();
      for (int caller = 0; caller < CALLERS; caller++) {
        callers.add(threads.submit(() -> {
          long sum = 0;
          for (int serial; (serial = next.getAndIncrement()) < count; ) sum += call.make(serial);
          return sum;
        }));
      }
      long total = 0;
      try {
        for (Future<Long> caller : callers) total += caller.get();
      } finally {
        threads.shutdownNow();
      }
      return total;
    });
  }

  private void time(String name, Callable<Long> work) throws Exception {
    long start = System.nanoTime();
    long count = work.call();
    if (isWarm) System.out.println(name + " " + (System.nanoTime() - start) / 1e9 + " " + count);
  }
}
