import type { Logger } from '../../common/logging.ts';
import type { Clock } from '../../common/platform/clock.ts';
import type { Random } from '../../common/platform/random.ts';
import type { Edit } from './namespace/edits.ts';
import type { Namespace } from './namespace/namespace.ts';
import type { Tree } from './namespace/tree.ts';
import type { AccessSettings, Limits, Timings } from './settings.ts';

/** What each of the NameNode's cores is handed. None of them waits or does I/O. */
export interface Basis {
  readonly poolId: string;
  readonly limits: Limits;
  readonly timings: Timings;
  readonly access: AccessSettings;
  readonly log: Logger;
  readonly random: Random;
  readonly clock: Clock;
  readonly namespace: Namespace;
  readonly tree: Tree;
  /** Applies the edit at once. No reply or order leaves the NameNode before the edit is on disk. */
  readonly commit: (edit: Edit) => void;
}
