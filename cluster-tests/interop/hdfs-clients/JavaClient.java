import java.net.URI;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;

/** Writes, appends, reads, lists, renames and deletes through Hadoop's FileSystem, and prints what it saw. */
public class JavaClient {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.set("dfs.blocksize", "1m");
    FileSystem fs = FileSystem.get(new URI(args[0]), conf);
    Path directory = new Path(args[1]);
    byte[] data = Files.readAllBytes(java.nio.file.Path.of(args[2]));
    Path draft = new Path(directory, "draft");
    Path kept = new Path(directory, "大象 1");
    Path doomed = new Path(directory, "doomed");

    try (FSDataOutputStream out = fs.create(draft, (short) 2)) {
      out.write(data, 0, data.length - 1000);
    }
    try (FSDataOutputStream out = fs.append(draft)) {
      out.write(data, data.length - 1000, 1000);
    }
    fs.createNewFile(doomed);
    fs.rename(draft, kept);
    fs.delete(doomed, false);

    StringJoiner sizes = new StringJoiner(",");
    for (FileStatus status : fs.listStatus(directory)) {
      sizes.add("\"" + status.getPath().getName() + "\":" + status.getLen());
    }
    try (FSDataInputStream in = fs.open(kept)) {
      in.seek(777);
      String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(in.readAllBytes()));
      System.out.println("{\"sizes\":{" + sizes + "},\"sha256FromByte777\":\"" + digest + "\"}");
    }
  }
}
