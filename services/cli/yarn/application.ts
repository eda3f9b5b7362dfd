import { finalRecord, isTuskerJob } from '../../mapreduce/client/yarn-records.ts';
import {
  APPLICATION_STATES,
  isOver,
  parseApplicationId,
  type ApplicationReport,
} from '../../yarn/protocol/index.ts';
import { formatReport, formatTable, percent, yarnCommand, type YarnSession } from './yarn-command.ts';

const USAGE = `Usage: yarn application -list [-appStates STATE,...] [-appTypes TYPE,...] [-appTags TAG,...]
       yarn application -status APPLICATION_ID
       yarn application -kill APPLICATION_ID...`;

const COLUMNS = {
  'Application-Id': 30,
  'Application-Name': 20,
  'Application-Type': 20,
  User: 10,
  Queue: 10,
  State: 18,
  'Final-State': 18,
  Progress: 15,
  'Tracking-URL': 35,
};

async function list({ options, choicesOf, yarn, stdout }: YarnSession): Promise<void> {
  const [types, tags] = ['-appTypes', '-appTags'].map((option) =>
    (options.get(option) ?? []).flatMap((word) => word.split(',')),
  );
  const states = choicesOf('-appStates', APPLICATION_STATES) ?? ['SUBMITTED', 'ACCEPTED', 'RUNNING'];
  const { reports } = await yarn.rpc.getApplications({ states, types, tags });
  const filter = `application-types: [${types.join(', ')}], states: [${states.join(', ')}] and tags: [${tags.join(', ')}]`;
  const rows = reports.map((each) => [
    each.id,
    each.name,
    each.type,
    each.user,
    each.queue,
    each.state,
    each.finalStatus,
    percent(each.progress),
    each.trackingUrl,
  ]);
  stdout.write(`Total number of applications (${filter}):${reports.length}\n${formatTable(COLUMNS, rows)}`);
}

function describe(report: ApplicationReport): string {
  return formatReport('Application Report', {
    'Application-Id': report.id,
    'Application-Name': report.name,
    'Application-Type': report.type,
    User: report.user,
    Queue: report.queue,
    'Application Priority': report.priority,
    'Start-Time': report.startTime,
    'Finish-Time': report.finishTime,
    Progress: percent(report.progress),
    State: report.state,
    'Final-State': report.finalStatus,
    'Tracking-URL': report.trackingUrl,
    'RPC Port': report.rpcPort,
    'AM Host': report.host,
    'Aggregate Resource Allocation': `${report.usage?.memorySeconds ?? 0} MB-seconds, ${report.usage?.vcoreSeconds ?? 0} vcore-seconds`,
    Diagnostics: report.diagnostics,
  });
}

async function kill({ yarn, fileSystems, stdout }: YarnSession, ids: readonly string[]): Promise<void> {
  for (const id of ids) parseApplicationId(id);
  for (const id of ids) {
    if (isOver((await yarn.report(id)).state)) {
      stdout.write(`Application ${id} has already finished \n`);
    } else {
      stdout.write(`Killing application ${id}\n`);
      await yarn.kill(id);
      // A job's master had no time to remove its files, and its client may be long gone.
      const report = await yarn.report(id);
      if (isTuskerJob(report)) await finalRecord(report, fileSystems);
    }
  }
}

export const command = yarnCommand(USAGE, async (session) => {
  const { options, valueOf, yarn, stdout } = session;
  const [shown, doomed] = [valueOf('-status'), options.get('-kill')];
  if (options.has('-list')) await list(session);
  else if (shown) stdout.write(describe(await yarn.report(shown)));
  else if (doomed?.length) await kill(session, doomed);
  else throw session.usageError();
  return 0;
});
