import { pipeline } from 'node:stream/promises';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import { findLogs } from '../../yarn/logs/find-logs.ts';
import { readBundle } from '../../yarn/logs/log-bundle.ts';
import { printLogs } from '../../yarn/logs/print-logs.ts';
import { parseApplicationId, parseContainerId } from '../../yarn/protocol/index.ts';
import { yarnCommand } from './yarn-command.ts';

const USAGE = `Usage: yarn logs -applicationId APPLICATION_ID [-containerId CONTAINER_ID] [-am] [-appOwner USER]
                 [-log_files NAME...] [-size BYTES]`;

export const command = yarnCommand(USAGE, async (session) => {
  const { options, valueOf, yarn, fileSystems, stdout, stderr } = session;
  const only = valueOf('-containerId');
  const id =
    valueOf('-applicationId')?.replace(/^job_/, 'application_') ??
    (only && parseContainerId(only).application);
  if (!id) throw session.usageError();
  parseApplicationId(id);
  const bytes = Number(valueOf('-size') ?? Infinity);
  if (Number.isNaN(bytes))
    throw illegalArgument('-size takes a number of bytes; a negative one counts from the end');
  const names = (options.get('-log_files') ?? [])
    .flatMap((word) => word.split(','))
    .filter((name) => name !== 'ALL');
  const attempts = (options.get('-am') ?? [])
    .flatMap((word) => word.split(','))
    .filter((word) => word !== 'ALL');
  const isWanted = (containerId: string): boolean => {
    const { sequence, attempt } = parseContainerId(containerId);
    const isChosenMaster = sequence === 1 && (attempts.length === 0 || attempts.includes(String(attempt)));
    return (only ?? containerId) === containerId && (!options.has('-am') || isChosenMaster);
  };

  // The logs are kept for longer than the ResourceManager remembers the application.
  const user = valueOf('-appOwner') ?? (await yarn.find(id))?.user ?? fileSystems.context.user;
  const { reports } = await yarn.rpc.getClusterNodes({ states: ['RUNNING'] });
  const found = await findLogs({ id, user }, reports, fileSystems, (message) => stderr.write(`${message}\n`));
  const wanted = found.filter(({ containerId }) => isWanted(containerId));
  if (wanted.length === 0)
    throw fileNotFound(`Can not find the logs for ${only ?? id} with the appOwner: ${user}`);
  async function* print(): AsyncGenerator<string | Buffer> {
    for (const logs of wanted) {
      const bundle = await logs.open();
      if (bundle) yield* printLogs(logs.containerId, readBundle(bundle), { names, bytes });
    }
  }
  await pipeline(print(), stdout, { end: false });
  return 0;
});
