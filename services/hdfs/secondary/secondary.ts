import { formatAddress } from '../../common/address.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { messageOf } from '../../common/errors.ts';
import type { Beans } from '../../common/http/daemon-web.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { loginName } from '../../common/user.ts';
import { Wakeup } from '../../common/wakeup.ts';
import { ownNameNode, withOwnNameService } from '../namenode/name-service.ts';
import { checkpointDirectories, checkpointTransactions } from '../namenode/settings.ts';
import { FSTIME_FILE } from '../namenode/storage/file-names.ts';
import { NameStorage } from '../namenode/storage/name-storage.ts';
import { checkpointProtocol } from '../protocol/checkpoint-protocol.ts';
import { Checkpointer } from './checkpointer.ts';
import { checkPeriod, checkpointPeriod, checkpointSize } from './settings.ts';

export interface SecondaryNameNode extends Daemon {
  readonly beans: () => Beans;
}

/** Makes a checkpoint when enough time has passed, or the edits have grown large or many. */
export async function startSecondaryNameNode(context: DaemonContext): Promise<SecondaryNameNode> {
  const { platform, log } = context;
  const { clock } = platform;
  const conf = withOwnNameService(context.conf);
  const periodMs = conf.get(checkpointPeriod);
  const maxEditBytes = conf.get(checkpointSize);
  const maxEdits = conf.get(checkpointTransactions);
  const pollMs = Math.min(checkPeriod(conf), periodMs);
  const address = ownNameNode(conf).rpc;

  const storage = await new NameStorage(platform, conf.get(checkpointDirectories)).lock();
  const client = new RpcClient({ address, user: loginName(), conf, platform, peerName: 'the NameNode' });
  const namenode = client.proxy(checkpointProtocol);
  const checkpointer = new Checkpointer(namenode, storage, log);
  const stopping = new AbortController();
  let lastWallTime = await storage.highestNumberIn(FSTIME_FILE);
  let dueAt = clock.now() + Math.min(periodMs, lastWallTime + periodMs - clock.wallTime());
  let problem = '';

  const checkpointIfDue = async (): Promise<void> => {
    const status = await namenode.getStatus({});
    const hasGrown = status.editBytes >= maxEditBytes || status.lastTxid - status.imageTxid >= maxEdits;
    if (!hasGrown && clock.now() < dueAt) return;
    await checkpointer.run(status);
    dueAt = clock.now() + periodMs;
    lastWallTime = clock.wallTime();
  };
  const run = async (): Promise<void> => {
    const { signal } = stopping;
    const timer = new Wakeup(clock);
    while (!(await timer.until(() => false, { timeoutMs: pollMs, signal })) && !signal.aborted) {
      const latest = await checkpointIfDue().then(() => '', messageOf);
      if (latest !== '' && latest !== problem && !signal.aborted)
        log.warn(`No checkpoint for now: ${latest}`);
      problem = latest;
    }
  };
  const running = run();
  log.info(
    `Checkpointing ${formatAddress(address)} every ${periodMs / 1000} s, or after ${maxEditBytes} bytes of edits`,
  );

  return {
    beans: () => ({
      'service=SecondaryNameNode,name=SecondaryNameNodeInfo': {
        LastCheckpointTime: lastWallTime,
        CheckpointPeriodMs: periodMs,
        CheckpointSize: maxEditBytes,
        CheckpointTransactions: maxEdits,
        NameNodeAddress: formatAddress(address),
        CheckpointDirectories: storage.directories.join(', '),
        Problem: problem,
      },
    }),
    async stop() {
      stopping.abort();
      client.close();
      await running;
      storage.unlock();
    },
  };
}
