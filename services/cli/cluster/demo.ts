import { Cluster } from '../../cluster/cluster.ts';
import { clientEnvironment, SAMPLE_TEXT } from '../../cluster/home.ts';
import { reportOn } from '../../cluster/report.ts';
import { runCommand } from '../../cluster/run-command.ts';
import { bindFailed, ioError } from '../../common/errors.ts';
import { directoryFlag, formatReport } from './cluster.ts';
import { commanderCommand, directoryOption } from './options.ts';

const STEPS = [
  'hadoop fs -mkdir -p demo/input',
  `hadoop fs -put -f "$HADOOP_HOME/${SAMPLE_TEXT}" demo/input`,
  'hadoop fs -rm -r -f demo/output',
  'tusker example wordcount demo/input demo/output',
  "hadoop fs -cat 'demo/output/part-*' | sort -k2,2nr | sed -n 1,10p",
];

export const command = commanderCommand('tusker demo', (parser, { stdout }) => {
  parser
    .description('Start a cluster, run WordCount on it, and leave it running')
    .addOption(directoryOption())
    .action(async ({ dir }: { dir: string }) => {
      const cluster = await Cluster.openOrCreate(dir, {});
      try {
        await cluster.start();
      } catch (error) {
        if (!bindFailed.is(error)) throw error;
        stdout.write('A standard port is in use, so the cluster takes free ones.\n');
        await cluster.start({ ports: 'random' });
      }
      const report = await reportOn(cluster);
      stdout.write(`${formatReport(report)}\n`);

      const env = clientEnvironment(cluster.directory);
      for (const step of STEPS) {
        stdout.write(`$ ${step}\n`);
        const result = await runCommand(['bash', '-o', 'pipefail', '-c', step], { env });
        if (result.code !== 0) throw ioError(result.stderr.trim());
        stdout.write(result.stdout);
      }
      stdout.write(`
Those are the ten commonest words. The cluster is still running, with its page at ${report.web}. Try:

  eval "$(npx tusker env${directoryFlag(dir)})"
  hadoop fs -ls -R demo
  hdfs dfsadmin -report
  tusker example pi 10 100
  tusker cluster stop
`);
    });
});
