import { defaultFileSystem } from '../../common/config/core-settings.ts';
import { historyDirectory, resourceManagerWait } from '../../yarn/settings.ts';

/** Without these, each JVM opens with nine lines of warnings about Hadoop's own classes. */
export const QUIET_JVM = ['--enable-native-access=ALL-UNNAMED', '-Dsun.misc.unsafe.memory.access=allow'];

/** A JVM that lives for seconds gains nothing from collector threads or from the slow, optimising compiler. */
export const QUICK_JVM = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];

/** Tasks keep the optimising compiler, since the user's code may run for long. */
const TASK_FLAGS = [
  ...QUIET_JVM,
  '-Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN -XX:+UseSerialGC -XX:-UsePerfData',
].join(' ');

/** Where Java jobs on Tusker differ from Hadoop's defaults, by the file that each is added to. */
export const JOB_DEFAULTS: Readonly<Record<string, Readonly<Record<string, string | number | undefined>>>> = {
  'core-default.xml': {
    [defaultFileSystem.key]: defaultFileSystem.fallback,
    'ipc.client.connect.max.retries': 3,
  },
  'yarn-default.xml': {
    [resourceManagerWait.key]: resourceManagerWait.fallback,
    'yarn.resourcemanager.connect.retry-interval.ms': 1000,
    'yarn.client.application-client-protocol.poll-interval-ms': 50,
    'yarn.client.nodemanager-connect.max-wait-ms': 2000,
    'yarn.client.nodemanager-connect.retry-interval-ms': 1000,
  },
  'mapred-default.xml': {
    'mapreduce.framework.name': 'yarn',
    'mapreduce.fileoutputcommitter.algorithm.version': 1,
    'mapreduce.client.submit.file.replication': 2,
    'mapreduce.client.progressmonitor.pollinterval': 200,
    'mapreduce.client.completion.pollinterval': 200,
    'mapreduce.reduce.shuffle.connect.timeout': 3000,
    'mapreduce.admin.map.child.java.opts': TASK_FLAGS,
    'mapreduce.admin.reduce.child.java.opts': TASK_FLAGS,
    [historyDirectory.key]: historyDirectory.fallback,
    'yarn.app.mapreduce.am.staging-dir': '/user',
    'yarn.app.mapreduce.am.resource.mb': 768,
    'yarn.app.mapreduce.am.command-opts': '-Xmx512m',
    'yarn.app.mapreduce.am.admin-command-opts': [...QUIET_JVM, ...QUICK_JVM].join(' '),
    'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms': 100,
  },
};

export const LOG4J_PROPERTIES = `log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
`;
