import { formatAddress, type Address } from '../../common/address.ts';
import { illegalArgument } from '../../common/errors.ts';

/** Names a job's master and the process's ticket. */
export const UMBILICAL_VARIABLE = 'TUSKER_UMBILICAL';
export const TICKET_VARIABLE = 'TUSKER_TICKET';
/** YARN's name for the application's directories on a node, which outlive a container. */
export const DIRECTORIES_VARIABLE = 'LOCAL_DIRS';

/** The one file that holds the task process and the ApplicationMaster. */
export const RUNTIME_FILE = 'dist/runtime.mjs';

/** The rest is for buffers, and for a Streaming job's programs. */
const HEAP_SHARE = 0.75;

/** Node's arguments for a task process. */
export function taskArguments(runtimePath: string, memoryMb: number): string[] {
  const heapMb = Math.round(memoryMb * HEAP_SHARE);
  // A small first heap would be collected in full again and again, for the sake of the buffers outside it.
  const heap = [`--initial-old-space-size=${Math.min(128, heapMb >> 1)}`, `--max-old-space-size=${heapMb}`];
  return ['--max-semi-space-size=16', ...heap, runtimePath, 'task'];
}

export function taskVariables(master: Address, ticket: string): Record<string, string> {
  return { [UMBILICAL_VARIABLE]: formatAddress(master), [TICKET_VARIABLE]: ticket };
}

/** Where maps leave their output, and where Hadoop's shuffle service looks for it. */
export function mapOutputRoot(applicationDirectory: string): string {
  return `${applicationDirectory}/output`;
}

export function requiredVariable(name: string): string {
  const value = process.env[name];
  if (!value) throw illegalArgument(`${name} is not set: this program is for a worker to start`);
  return value;
}
