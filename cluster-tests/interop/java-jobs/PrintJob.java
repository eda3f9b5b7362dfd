import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskType;

/** Prints what a new client can learn of finished jobs. Usage: PrintJob JOB_ID... */
public class PrintJob {
  public static void main(String[] ids) throws Exception {
    Cluster cluster = new Cluster(new Configuration());
    for (String id : ids) {
      Job job = cluster.getJob(JobID.forName(id));
      if (job == null) {
        System.out.println(id + " is unknown");
        continue;
      }
      System.out.println(id + " " + job.getJobState() + " with " + job.getTaskReports(TaskType.MAP).length + " maps");
      job.monitorAndPrintJob();
    }
  }
}
