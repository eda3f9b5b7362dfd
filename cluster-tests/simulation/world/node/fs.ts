// `node:fs` and `node:fs/promises` for task code, which reaches its local disk without the platform.
import { Process } from '../process.ts';
import { systemError } from '../stored-tree.ts';

/** The running process's disk, if it lets the operation through. */
function admitted(operation, path) {
  const { current } = Process;
  current.machine.disk.admit(operation, path);
  if (!current.isAlive) throw systemError('ESRCH', path);
  return current.machine.disk.tree;
}

export const existsSync = (path) => admitted('stat', path).find(path) !== undefined;
export const mkdirSync = (path) => admitted('makeDirectories', path).makeDirectories(path);
export const rmSync = (path) => admitted('remove', path).remove(path);
export const readFileSync = (path) => Buffer.from(admitted('read', path).get(path).bytes);
export const openSync = (path) => admitted('open', path).get(path);
export const closeSync = () => {};
export const readSync = (file, into, offset, length, position) =>
  file.read(into.subarray(offset, offset + length), position);

export function appendFileSync(path, bytes) {
  const file = admitted('write', path).findOrCreate(path);
  file.write(Buffer.from(bytes), file.bytes.length);
}

export function writeFileSync(path, bytes) {
  rmSync(path);
  appendFileSync(path, bytes);
}

export const chmodSync = () => {};
export const readFile = (path) => Process.current.platform.disk.readFile(path);

export async function open(path) {
  const file = await Process.current.platform.disk.open(path, 'read');
  return {
    read: async (into, offset, length, position) => ({
      bytesRead: await file.read(into.subarray(offset, offset + length), position),
    }),
    close: () => file.close(),
  };
}
