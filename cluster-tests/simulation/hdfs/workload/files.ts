import { finished } from 'node:stream/promises';
import { readWhole } from '../../../../services/common/fs/whole-file.ts';
import { FileLedger } from '../checkers/file-ledger.ts';
import { BLOCK_SIZE } from '../cluster.ts';

const TRUNCATE_POLLS = 12;

export function newFile({ world, files }) {
  const file = new FileLedger(world, `/data/${files.length}`);
  files.push(file);
  return file;
}

export function writeSome(world, file, writer, length = world.between(1, BLOCK_SIZE)) {
  const chunk = world.random.bytes(length);
  file.wrote(chunk);
  writer.write(chunk);
}

/** Takes a closed file or makes one, and changes it. After an error the file is left to the NameNode. */
export async function changeFile(client) {
  const { scene, fs } = client;
  const { world, closedFiles } = scene;
  const isNew = closedFiles.size < 2 || world.chance(0.25);
  const file = isNew ? newFile(scene) : world.pick([...closedFiles]);
  const { path } = file;
  closedFiles.delete(file);
  const choice = isNew
    ? 'create'
    : world.pick(['append', 'append', 'append', 'truncate', 'setrep', 'delete']);
  world.note(client.process.name, `${choice} ${path}, of ${file.written.length} bytes`);
  if (choice === 'delete') return file.deleting(fs.delete(path));
  if (choice === 'create') await fill(client, file, await file.creating(fs.create(path)));
  else if (choice === 'append') await fill(client, file, await fs.append(path));
  else if (choice === 'setrep') await fs.setReplication(path, world.between(2, 4));
  else await truncate(client, file, world.between(0, file.written.length));
  closedFiles.add(file);
}

export async function readFile({ scene, fs }) {
  const file = scene.world.pick(scene.files.filter(({ isSteady }) => isSteady).slice(-4));
  await file?.reading(readWhole(fs, file.path));
}

async function fill(client, file, writer) {
  const { world } = client.scene;
  const closed = finished(writer);
  const unlessBroken = (promise) => Promise.race([promise, closed]);
  const note = (text) => world.note(client.process.name, `${text} ${file.path} at ${file.written.length}`);
  for (let writes = world.between(0, 4); writes > 0; writes--) {
    const toBlockEdge = BLOCK_SIZE - (file.written.length % BLOCK_SIZE);
    writeSome(world, file, writer, world.pick([toBlockEdge, world.between(1, 600), undefined]));
    const step = world.pick(['hsync', 'hflush', 'wrote']);
    if (step === 'hsync') await file.syncing(unlessBroken(writer.hsync()));
    else if (step === 'hflush') await file.flushing(unlessBroken(writer.hflush()));
    note(step);
    await unlessBroken(client.think());
  }
  writer.end();
  await file.syncing(closed);
  note('closed');
}

function truncate({ fs, process }, file, length) {
  const { path } = file;
  const cut = async () => {
    if (await fs.truncate(path, length)) return;
    for (let polls = 0; polls < TRUNCATE_POLLS; polls++) {
      await process.sleep(20 * 2 ** polls);
      if ((await fs.namenode.isFileClosed({ path })).result) return;
    }
    throw new Error(`${path} is still being truncated`);
  };
  return file.truncating(length, cut());
}
