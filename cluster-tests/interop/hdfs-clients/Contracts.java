import static org.apache.hadoop.test.LambdaTestUtils.intercept;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.contract.*;
import org.apache.hadoop.util.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs Hadoop's own FileSystem contract tests against a running cluster.
 * Reads lines of "URI SUITE", and answers each with one line per test and then "end".
 */
public class Contracts {
  static URI target;

  /** What HDFS promises. WebHDFS promises less: it opens and creates lazily, and cannot flush. */
  static class Contract extends AbstractBondedFSContract {
    Contract(Configuration conf) {
      super(conf);
      conf.set("fs.contract.test.fs." + getScheme(), target.toString());
      conf.setInt("fs.contract.test.random-seek-count", 100);
      for (String promise : new String[] {
        "test.root-tests-enabled", "is-case-sensitive", "supports-append", "supports-atomic-directory-delete",
        "supports-atomic-rename", "supports-block-locality", "supports-concat", "supports-content-check",
        "supports-file-reference", "supports-getfilestatus", "supports-seek", "supports-settimes",
        "supports-unbuffer", "supports-unix-permissions", "rejects-seek-past-eof",
        "rename-returns-false-if-dest-exists", "rename-returns-false-if-source-missing",
      }) {
        conf.setBoolean("fs.contract." + promise, true);
      }
      conf.setInt("dfs.replication", 2);
      boolean isWeb = getScheme().equals("webhdfs");
      conf.setBoolean("fs.contract.create-visibility-delayed", isWeb);
      for (String promise : new String[] {"supports-strict-exceptions", "supports-hflush", "supports-hsync"}) {
        conf.setBoolean("fs.contract." + promise, !isWeb);
      }
    }

    @Override
    public String getScheme() {
      return target.getScheme();
    }
  }

  public static class Append extends AbstractContractAppendTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Concat extends AbstractContractConcatTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class ContentSummary extends AbstractContractContentSummaryTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Create extends AbstractContractCreateTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Delete extends AbstractContractDeleteTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class GetFileStatus extends AbstractContractGetFileStatusTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class LeaseRecovery extends AbstractContractLeaseRecoveryTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Mkdir extends AbstractContractMkdirTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Open extends AbstractContractOpenTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Rename extends AbstractContractRenameTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class RootDirectory extends AbstractContractRootDirectoryTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class SafeMode extends AbstractContractSafeModeTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class Seek extends AbstractContractSeekTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  public static class SetTimes extends AbstractContractSetTimesTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  /** Hadoop ships no contract test for truncate, so this one is Tusker's own, on the stock client. */
  public static class Truncate extends AbstractFSContractTestBase {
    static final int BLOCK = 1024 * 1024;
    static final byte[] DATA = ContractTestUtils.dataset(2 * BLOCK + 700, 0, 251);

    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }

    Path written() throws Exception {
      ContractTestUtils.writeDataset(getFileSystem(), methodPath(), DATA, DATA.length, BLOCK, true);
      return methodPath();
    }

    void assertHolds(Path file, int length) throws Exception {
      while (getFileSystem().getFileStatus(file).getLen() != length) Thread.sleep(20);
      try (java.io.InputStream in = getFileSystem().open(file)) {
        assertArrayEquals(java.util.Arrays.copyOf(DATA, length), in.readAllBytes());
      }
    }

    @Test
    public void testOnBlockBoundary() throws Exception {
      Path file = written();
      for (int length : new int[] {DATA.length, 2 * BLOCK, BLOCK, 0}) {
        assertTrue(getFileSystem().truncate(file, length));
        assertHolds(file, length);
      }
    }

    @Test
    public void testInsideBlock() throws Exception {
      Path file = written();
      assertFalse(getFileSystem().truncate(file, BLOCK + 777));
      assertHolds(file, BLOCK + 777);
    }

    @Test
    public void testRefusals() throws Exception {
      Path file = written();
      intercept(Exception.class, "larger file size", () -> getFileSystem().truncate(file, DATA.length + 1));
      intercept(Exception.class, "does not exist", () -> getFileSystem().truncate(file.suffix("-missing"), 0));
      intercept(Exception.class, "not a file", () -> getFileSystem().truncate(file.getParent(), 0));
      assertHolds(file, DATA.length);
    }
  }

  public static class Unbuffer extends AbstractContractUnbufferTest {
    protected AbstractFSContract createContract(Configuration conf) { return new Contract(conf); }
  }

  static class Reporter implements TestExecutionListener {
    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
      print(test, "skipped\t" + reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      switch (result.getStatus()) {
        case SUCCESSFUL -> {
          if (test.isTest()) print(test, "passed");
        }
        case ABORTED -> print(test, "skipped\t" + result.getThrowable().orElseThrow());
        case FAILED -> print(test, "failed\t" + StringUtils.stringifyException(result.getThrowable().orElseThrow()));
      }
    }

    static void print(TestIdentifier test, String outcome) {
      String name =
          test.getSource().orElse(null) instanceof MethodSource method ? method.getMethodName() : test.getDisplayName();
      IO.println(name + "\t" + outcome.replaceAll("\\s*\n\\s*", " | "));
    }
  }

  public static void main(String[] args) throws Exception {
    var launcher = LauncherFactory.create();
    for (var input = new java.util.Scanner(System.in); input.hasNext(); ) {
      target = new URI(input.next());
      var suite = selectClass("Contracts$" + input.next());
      launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(suite).build(), new Reporter());
      IO.println("end");
    }
    System.exit(0);
  }
}
