import { formatAddress, type Address } from '../../common/address.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import type { Beans } from '../../common/http/daemon-web.ts';
import { RpcServer } from '../../common/rpc/server.ts';
import { Teardown } from '../../common/teardown.ts';
import { checkpointProtocol } from '../protocol/checkpoint-protocol.ts';
import { ClientProtocol } from '../protocol/client-protocol.ts';
import { balancerProtocol, datanodeProtocol } from '../protocol/datanode-protocol.ts';
import { FsckProtocol } from '../protocol/fsck-protocol.ts';
import { InspectionProtocol } from '../protocol/inspection-protocol.ts';
import { readHostLists } from './host-lists.ts';
import { startHousekeeping } from './housekeeping.ts';
import { nameNodeBeans } from './inspection/beans.ts';
import { Inspector } from './inspection/inspector.ts';
import { ownNameNode, withOwnNameService } from './name-service.ts';
import { createNamesystem } from './namesystem.ts';
import {
  balancerService,
  checkpointService,
  clusterService,
  fsckService,
} from './services/cluster-service.ts';
import { datanodeService } from './services/datanode-service.ts';
import { namespaceService, writeService } from './services/file-service.ts';
import { Runtime } from './services/runtime.ts';
import {
  checkpointTransactions,
  nameDirectories,
  publishedRpcPort,
  readAccessSettings,
  readLimits,
  readTimings,
} from './settings.ts';
import { Checkpoints } from './storage/checkpoints.ts';
import { EditLog } from './storage/edit-log.ts';
import { identifyOrFormat } from './storage/format.ts';
import { loadNamespace } from './storage/load.ts';
import { NameStorage } from './storage/name-storage.ts';
import { startTrashEmptier } from './trash-emptier.ts';
import { wakingClock } from './waking-clock.ts';

/** A longer gap between two readings of the clock means that the process was paused. */
const LONGEST_PAUSE_MS = 2000;

export interface NameNode extends Daemon {
  /** Where its RPC server listens. */
  readonly address: Address;
  readonly beans: () => Promise<Beans>;
}

export async function startNameNode(given: DaemonContext): Promise<NameNode> {
  const context = { ...given, conf: withOwnNameService(given.conf) };
  const { conf, platform, log } = context;
  return Teardown.guard(async (teardown) => {
    const hostLists = await readHostLists(context);
    const storage = await new NameStorage(platform, conf.get(nameDirectories)).lock();
    teardown.add(() => storage.unlock());
    const runtime = await recover(context, storage);
    teardown.add(() => runtime.editLog.close());
    teardown.add(() => runtime.checkpoints.idle());
    teardown.add(() => runtime.stop());
    runtime.fs.membership.setLists(hostLists);
    const inspector = new Inspector(runtime, storage);
    const timers = startHousekeeping(runtime, storage, inspector.chronicle);
    teardown.add(() => timers.forEach((timer) => timer.cancel()));

    const server = createServer(runtime).serve(InspectionProtocol, runtime.handlers(inspector.service()));
    teardown.add(() => server.close());
    const address = await server.listen(ownNameNode(conf).rpc.port);
    const publishedPort = conf.get(publishedRpcPort);
    if (publishedPort !== undefined) await server.listen(publishedPort);
    const trashTimer = startTrashEmptier(runtime, address);
    teardown.add(() => trashTimer?.cancel());
    log.info(`Serving block pool ${runtime.identity.poolId} at hdfs://${formatAddress(address)}`);
    if (runtime.fs.safeMode.isOn) log.info(`Safe mode is on. ${runtime.fs.safeMode.explanation()}`);
    const beans = async (): Promise<Beans> =>
      nameNodeBeans(await inspector.overview(), runtime.identity, platform.clock.wallTime());
    return { address, beans, stop: () => teardown.run() };
  });
}

/** Loads the namespace, and opens the edit log behind it. */
async function recover(context: DaemonContext, storage: NameStorage): Promise<Runtime> {
  const { conf, platform, log, halt } = context;
  const settings = { limits: readLimits(conf), timings: readTimings(conf), access: readAccessSettings(conf) };
  const identity = await identifyOrFormat(context, storage);
  const { namespace, imageTxid } = await loadNamespace(storage, log);
  await storage.writeIdentity(identity);

  const editLog = new EditLog(namespace, storage, halt);
  const checkpoints = new Checkpoints(namespace, storage, editLog, log, imageTxid);
  // Without a SecondaryNameNode, this is what keeps the log from growing for ever.
  if (namespace.last.txid - imageTxid >= conf.get(checkpointTransactions)) await checkpoints.save();
  else await editLog.roll();

  const fs = createNamesystem({
    ...settings,
    poolId: identity.poolId,
    log,
    random: platform.random,
    clock: wakingClock(platform.clock, LONGEST_PAUSE_MS),
    namespace,
    tree: namespace.tree,
    commit: (edit) => editLog.commit(edit),
  });
  return new Runtime(context, identity, fs, editLog, checkpoints);
}

function createServer(runtime: Runtime): RpcServer {
  const waiting = { waitsForWarmUp: true };
  return new RpcServer(runtime.context)
    .serve(ClientProtocol, {
      ...runtime.handlers(namespaceService(runtime), waiting),
      ...runtime.handlers(writeService(runtime), waiting),
      ...runtime.handlers(clusterService(runtime)),
    })
    .serve(datanodeProtocol, runtime.handlers(datanodeService(runtime)))
    .serve(FsckProtocol, runtime.handlers(fsckService(runtime), waiting))
    .serve(balancerProtocol, runtime.handlers(balancerService(runtime), waiting))
    .serve(checkpointProtocol, runtime.handlers(checkpointService(runtime)));
}
