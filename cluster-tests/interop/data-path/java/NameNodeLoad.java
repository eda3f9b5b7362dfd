import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Takes directory after directory through the same steps, on several threads. Each line of input is answered with
 * how many directories have been begun; "stop" is answered with NAME=STEPS for each: how many were acknowledged.
 */
public class NameNodeLoad {
  private static final Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
  private static volatile boolean isStopping;

  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.setInt("ipc.client.connect.retry.interval", 100);
    conf.setInt("ipc.client.connect.max.retries", 600);
    FileSystem fs = FileSystem.get(URI.create(args[0]), conf);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String prefix = i + "-";
      threads.add(new Thread(() -> {
        for (int serial = 0; !isStopping; serial++) change(fs, new Path(args[1], prefix + serial));
      }));
    }
    threads.forEach(Thread::start);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null && !line.equals("stop"); ) {
      System.out.println(acknowledged.size());
    }
    isStopping = true;
    for (Thread thread : threads) thread.join();
    System.out.println(acknowledged.toString().replaceAll("[{ }]", ""));
    Runtime.getRuntime().halt(0);
  }

  private static void change(FileSystem fs, Path directory) {
    Path file = new Path(directory, "file");
    Path spare = new Path(directory, "spare");
    int steps = 0;
    try {
      check(fs.mkdirs(spare));
      steps++;
      try (OutputStream out = fs.create(new Path(directory, "draft"))) {
        out.write(directory.getName().getBytes(UTF_8));
      }
      steps++;
      check(fs.rename(new Path(directory, "draft"), file));
      steps++;
      fs.setPermission(file, new FsPermission((short) 0600));
      steps++;
      check(fs.delete(spare, false));
      steps++;
    } catch (IOException unknownOutcome) {
      System.err.println(unknownOutcome);
    }
    acknowledged.put(directory.getName(), steps);
  }

  private static void check(boolean result) throws IOException {
    if (!result) throw new IOException("The NameNode answered false");
  }
}
