import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** Runs Apache's daemons in one JVM, from the site files on the classpath, until standard input ends. */
public class ApacheCluster {
  public static void main(String[] args) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    try {
      startHdfs(Integer.parseInt(args[0]));
      if (Boolean.parseBoolean(args[1])) startYarn();
      System.out.println("ready");
      System.in.readAllBytes();
    } catch (Throwable failure) {
      failure.printStackTrace();
    }
    Runtime.getRuntime().halt(0);
  }

  static void startHdfs(int dataNodes) throws Exception {
    Configuration conf = new HdfsConfiguration();
    java.io.PrintStream stdout = System.out;
    System.setOut(System.err);
    NameNode.format(conf);
    System.setOut(stdout);
    NameNode.createNameNode(new String[0], conf);
    for (int i = 0; i < dataNodes; i++) {
      Configuration own = new HdfsConfiguration();
      own.set("dfs.datanode.data.dir", "${hadoop.tmp.dir}/data" + i);
      DataNode.createDataNode(new String[0], own);
    }
    DistributedFileSystem fs = (DistributedFileSystem) FileSystem.get(conf);
    while (java.util.Arrays.stream(fs.getDataNodeStats()).filter(node -> node.getCapacity() > 0).count() < dataNodes) {
      Thread.sleep(50);
    }
  }

  static void startYarn() throws Exception {
    ResourceManager master = new ResourceManager();
    master.init(new YarnConfiguration());
    master.start();
    NodeManager worker = new NodeManager();
    worker.init(new YarnConfiguration());
    worker.start();
    while (master.getResourceScheduler().getNumClusterNodes() == 0) Thread.sleep(50);
  }
}
