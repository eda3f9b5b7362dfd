import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { YarnClient } from '../../yarn/client/index.ts';
import type { ApplicationRef } from '../../yarn/containers/container-spec.ts';
import { findLogs } from '../../yarn/logs/find-logs.ts';
import { readBundle } from '../../yarn/logs/log-bundle.ts';
import { printLogs } from '../../yarn/logs/print-logs.ts';

export async function* containerLogs(
  application: ApplicationRef,
  containerId: string,
  yarn: YarnClient,
  fileSystems: FileSystems,
): AsyncGenerator<string | Buffer> {
  const { reports } = await yarn.rpc.getClusterNodes({ states: ['RUNNING'] });
  const warnings: string[] = [];
  const found = await findLogs(application, reports, fileSystems, (warning) => warnings.push(`${warning}\n`));
  const bundle = await found.find((logs) => logs.containerId === containerId)?.open();
  yield* bundle ? printLogs(containerId, readBundle(bundle), { names: [] }) : warnings;
}
