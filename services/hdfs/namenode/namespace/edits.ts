/** Every change to the namespace, as the edit log stores it. Codes and field numbers are part of the format. */
import { ioError } from '../../../common/errors.ts';
import {
  bool,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  splitDelimited,
  string,
  uint32,
  type Message,
  type ValueOf,
} from '../../../common/protobuf/index.ts';

const path = required(1, string);
const timestamp = required(2, int64);
const pipeline = repeated(3, string);
const lease = { clientName: required(4, string), clientMachine: required(5, string) };
const newInode = {
  inodeId: required(6, int64),
  owner: required(7, string),
  group: required(8, string),
  mode: required(9, uint32),
};
/** The call that made the edit, for the retry cache. */
const call = { rpcClientId: optional(14, string), rpcCallId: optional(15, int32) };

function operation<Fields extends Parameters<typeof message>[1]>(
  code: number,
  fields: Fields,
): { code: number; schema: ReturnType<typeof message<Fields>> } {
  return { code, schema: message('Edit', fields) };
}

const OPERATIONS = {
  OP_START_LOG_SEGMENT: operation(1, {}),
  OP_MKDIR: operation(2, { path, timestamp, ...newInode, ...call }),
  OP_ADD: operation(3, {
    path,
    timestamp,
    ...lease,
    ...newInode,
    replication: required(10, uint32),
    blockSize: required(11, int64),
    ...call,
  }),
  OP_ADD_BLOCK: operation(4, { path, blockId: required(6, int64), genStamp: required(7, int64), pipeline }),
  /** Changes the file's last block. An empty pipeline makes it complete. */
  OP_UPDATE_BLOCKS: operation(5, {
    path,
    genStamp: required(7, int64),
    numBytes: required(8, int64),
    pipeline,
    ...call,
  }),
  OP_ABANDON_BLOCK: operation(6, { path }),
  OP_CLOSE: operation(7, { path, timestamp }),
  /** The last block is opened again if there is a pipeline. */
  OP_APPEND: operation(8, { path, pipeline, ...lease, ...call }),
  /** A cut inside a block leaves the file open until the nodes of the pipeline have made it. */
  OP_TRUNCATE: operation(9, { path, timestamp, newLength: required(6, int64), pipeline, ...call }),
  OP_CONCAT_DELETE: operation(10, { path, timestamp, sources: repeated(6, string), ...call }),
  OP_RENAME: operation(11, { path, timestamp, destination: required(6, string), ...call }),
  OP_DELETE: operation(12, { path, timestamp, ...call }),
  OP_SET_REPLICATION: operation(13, { path, replication: required(6, uint32), ...call }),
  OP_SET_PERMISSIONS: operation(14, { path, mode: required(6, uint32), ...call }),
  OP_SET_OWNER: operation(15, { path, owner: required(6, string), group: required(7, string), ...call }),
  OP_TIMES: operation(16, { path, mtime: required(6, int64), atime: required(7, int64), ...call }),
  OP_SET_QUOTA: operation(17, {
    path,
    nameQuota: required(6, int64),
    spaceQuota: required(7, int64),
    ...call,
  }),
  OP_REASSIGN_LEASE: operation(18, { path, clientName: lease.clientName }),
  /** The last stamp and the last block id that have been issued. */
  OP_SET_GENSTAMP: operation(19, { genStamp: required(7, int64), blockId: required(6, int64) }),
  /** Says which DataNodes safe mode should wait for at the next start. */
  OP_SET_DATANODE: operation(20, { datanodeUuid: required(6, string), isExpected: required(7, bool) }),
  OP_EXPIRE_CALLS: operation(21, {}),
};

type Operations = typeof OPERATIONS;
type Opcode = keyof Operations;

export type EditOf<Op extends Opcode> = { readonly op: Op } & ValueOf<Operations[Op]['schema']>;
export type Edit = { [Op in Opcode]: EditOf<Op> }[Opcode];

export interface EditCall {
  readonly rpcClientId?: string;
  readonly rpcCallId?: number;
}

const OPCODES = new Map((Object.keys(OPERATIONS) as Opcode[]).map((op) => [OPERATIONS[op].code, op]));

const schemaOf = (op: Opcode): Message<object, object> => OPERATIONS[op].schema;

/** One byte for each edit's code, then their delimited messages. */
export function encodeEdits(edits: readonly Edit[]): Buffer {
  const codes = Uint8Array.from(edits, (edit) => OPERATIONS[edit.op].code);
  return Buffer.concat([codes, ...edits.map((edit) => schemaOf(edit.op).encodeDelimited(edit))]);
}

export function decodeEdits(encoded: Buffer, count: number): Edit[] {
  const bodies = splitDelimited(encoded.subarray(count), count);
  if (bodies.length < count) throw ioError(`a batch of ${count} edits holds only ${bodies.length}`);
  return bodies.map((body, i) => {
    const op = OPCODES.get(encoded[i]);
    if (!op) throw ioError(`edit code ${encoded[i]} is unknown: a later release may have written it`);
    return Object.assign(schemaOf(op).decode(body), { op }) as Edit;
  });
}
