import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Apache's client with its default settings, driven line by line. Its bytes come from one local file. */
public class StockClient {
  private final URI uri;
  private final DistributedFileSystem fs;
  private final byte[] source;
  private final Map<Path, FSDataOutputStream> writers = new HashMap<>();

  StockClient(URI uri, byte[] source) throws Exception {
    this.uri = uri;
    this.fs = (DistributedFileSystem) FileSystem.newInstance(uri, new Configuration());
    this.source = source;
  }

  public static void main(String[] args) throws Exception {
    StockClient client = new StockClient(URI.create(args[0]), Files.readAllBytes(Paths.get(args[1])));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        System.out.println(client.run(line.split(" ")));
      } catch (Exception error) {
        System.out.println("failed: " + error.toString().replace('\n', ' '));
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private Object run(String[] words) throws Exception {
    Path path = new Path(words[1]);
    FSDataOutputStream writer = writers.get(path);
    switch (words[0]) {
      case "create" -> writers.put(
          path, fs.create(path, false, 4096, Short.parseShort(words[2]), Long.parseLong(words[3])));
      case "append" -> writers.put(path, fs.append(path));
      case "writeTo" -> {
        int from = (int) writer.getPos();
        writer.write(source, from, Integer.parseInt(words[2]) - from);
      }
      case "hflush" -> writer.hflush();
      case "hsync" -> writer.hsync();
      case "close" -> writer.close();
      case "pipeline" -> {
        return Arrays.stream(((DFSOutputStream) writer.getWrappedStream()).getPipeline())
            .map(node -> node.getDatanodeUuid())
            .collect(Collectors.joining(" "));
      }
      case "read", "recoverLease", "isClosed", "checksum" -> {
        return asAnotherClient(words, path);
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "ok";
  }

  private Object asAnotherClient(String[] words, Path path) throws Exception {
    Configuration conf = new Configuration();
    if (words[0].equals("checksum")) conf.set("dfs.checksum.combine.mode", words[2]);
    try (DistributedFileSystem other = (DistributedFileSystem) FileSystem.newInstance(uri, conf)) {
      switch (words[0]) {
        case "recoverLease":
          return other.recoverLease(path);
        case "isClosed":
          return other.isFileClosed(path);
        case "checksum":
          FileChecksum sum = words.length > 3
              ? other.getFileChecksum(path, Long.parseLong(words[3]))
              : other.getFileChecksum(path);
          return sum.getAlgorithmName() + " " + HexFormat.of().formatHex(sum.getBytes(), 0, sum.getLength());
        default:
          byte[] bytes = other.open(path).readAllBytes();
          return bytes.length + " bytes, MD5 " + HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
      }
    }
  }
}
