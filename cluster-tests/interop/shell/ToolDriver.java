import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.security.PrivilegedExceptionAction;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.tools.*;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.*;

/**
 * Runs Apache's command-line tools, one a line, in one JVM. A request is the tool, the user, standard input and
 * the arguments; a reply is the exit code, stdout and stderr. Each field is in Base64, and commas part them.
 */
public class ToolDriver {
  public static void main(String[] unused) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
    PrintStream replies = System.out;
    Configuration defaults = new HdfsConfiguration();
    UserGroupInformation.setConfiguration(defaults);
    Map<String, UserGroupInformation> users = new HashMap<>();

    for (String line; (line = requests.readLine()) != null; ) {
      String[] fields =
          Arrays.stream(line.split(",", -1))
              .map(field -> new String(Base64.getDecoder().decode(field), UTF_8))
              .toArray(String[]::new);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      System.setIn(new ByteArrayInputStream(fields[2].getBytes(UTF_8)));
      System.setOut(new PrintStream(out, true, "UTF-8"));
      System.setErr(new PrintStream(err, true, "UTF-8"));

      Configuration conf = new Configuration(defaults);
      String[] args = Arrays.copyOfRange(fields, 3, fields.length);
      PrivilegedExceptionAction<Integer> run = () -> ToolRunner.run(conf, tool(fields[0], conf), args);
      int code = users.computeIfAbsent(fields[1], UserGroupInformation::createRemoteUser).doAs(run);
      replies.println(
          String.join(",", encode(("" + (code & 255)).getBytes()), encode(out.toByteArray()), encode(err.toByteArray())));
    }
    System.exit(0);
  }

  private static Tool tool(String name, Configuration conf) throws IOException {
    switch (name) {
      case "dfsadmin":
        return new DFSAdmin(conf);
      case "fsck":
        return new DFSck(conf, System.out);
      default:
        return new FsShell(conf);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
