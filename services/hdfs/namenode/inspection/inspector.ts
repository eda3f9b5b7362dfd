import { join } from 'node:path';
import { nodeName } from '../../../common/config/core-settings.ts';
import { ipcAddress } from '../../protocol/blocks.ts';
import type {
  InspectionProtocol,
  Journal,
  NodeOverview,
  Overview,
} from '../../protocol/inspection-protocol.ts';
import type { DataNode } from '../blocks/data-nodes.ts';
import { ROOT } from '../namespace/tree.ts';
import { checkSuperuser } from '../requests/permissions.ts';
import { blockStats } from '../services/cluster-service.ts';
import type { Runtime, Service } from '../services/runtime.ts';
import { FSTIME_FILE } from '../storage/file-names.ts';
import type { NameStorage } from '../storage/name-storage.ts';
import { Chronicle, livenessOf } from './chronicle.ts';
import { pathPage } from './path-page.ts';

/** Answers the console and the monitors. It changes nothing. */
export class Inspector {
  readonly chronicle: Chronicle;

  constructor(
    private readonly runtime: Runtime,
    private readonly storage: NameStorage,
  ) {
    this.chronicle = new Chronicle(runtime.fs, runtime.checkpoints);
  }

  service(): Service<typeof InspectionProtocol> {
    const { fs } = this.runtime;
    return {
      getOverview: () => this.overview(),
      getPage: (request, caller) => pathPage(fs, caller, request),
      getJournal: (_, caller) => {
        checkSuperuser(fs, caller, 'reading the edit log');
        return this.journal();
      },
    };
  }

  async overview(): Promise<Overview> {
    const { fs, context, checkpoints } = this.runtime;
    const checkpointedAt = await this.storage.highestNumberIn(FSTIME_FILE);
    const { underReplicated, corrupt, missing } = await blockStats(fs);
    const { files, directories } = fs.tree.usageOf(ROOT);
    this.chronicle.look();
    return {
      ...{ files, directories, underReplicated, corrupt, missing, checkpointedAt },
      name: context.conf.get(nodeName),
      safeMode: fs.safeMode.isOn ? fs.safeMode.explanation() : undefined,
      deadAfterMs: fs.timings.dead,
      blocks: fs.tree.blocks.count,
      lastTxid: fs.namespace.last.txid,
      imageTxid: checkpoints.imageTxid,
      nodes: fs.nodes.all().map((node) => this.describe(node)),
      events: this.chronicle.events,
    };
  }

  private describe(node: DataNode): NodeOverview {
    const { fs } = this.runtime;
    const { name, rack, adminState, capacity, remaining } = node;
    return {
      ...{ name, rack, adminState, capacity, remaining },
      liveness: livenessOf(fs, node),
      heardAt: Math.round(fs.clock.wallTime() - (fs.clock.now() - node.heardAt)),
      used: node.dfsUsed,
      replicas: node.replicaCount,
      ipc: ipcAddress(node.id),
    };
  }

  private async journal(): Promise<Journal> {
    const { editLog, checkpoints } = this.runtime;
    const [directory] = this.storage.folders;
    const files = [...(await this.storage.names())].sort().map(async (name) => {
      return { name, size: (await this.storage.disk.stat(join(directory, name)))?.size ?? 0 };
    });
    return {
      directory,
      files: await Promise.all(files),
      imageTxid: checkpoints.imageTxid,
      edits: editLog.latest().map(([txid, { op, ...fields }]) => ({ txid, op, fields })),
    };
  }
}
