/** Moving files in and out: by each side's own shell, and by curl over WebHDFS. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { currentUser } from '../../../services/common/user.ts';
import { run } from '../../interop/support/programs.ts';
import type { Bench } from '../bench.ts';
import type { Cluster } from '../clusters/cluster.ts';
import { inputDirectory, records, sizeLabel } from '../inputs.ts';
import { onBoth, timed, type Row } from '../row.ts';
import { clearAway, withClient } from './client.ts';

const MEBIBYTES = 1024;
const SMALL_FILES = 10_000;
const SMALL_FILES_MEBIBYTES = 20;
const PATH = '/transferred';

type Copy = (cluster: Cluster, local: string) => Promise<unknown>;

const largeFile = (bench: Bench) => join(inputDirectory(records, bench.scaled(MEBIBYTES)), '1.txt');
const put: Copy = (cluster, local) => cluster.fs('-put', local, PATH);
const get: Copy = (cluster, local) => cluster.fs('-get', PATH, local);

function curl(operation: string, ...options: string[]): Copy {
  return ({ web }, local) =>
    run('curl', [
      '-sSfL',
      '--noproxy',
      '*',
      ...options,
      local,
      `${web}/webhdfs/v1${PATH}?op=${operation}&user.name=${currentUser()}`,
    ]);
}

function upload(name: string, title: string, targets: Row['targets'], copy: Copy): Row {
  const prepare = async (bench: Bench) => ({
    title: `${title} of ${sizeLabel(bench.scaled(MEBIBYTES))}`,
    trials: await onBoth(bench, (cluster) => async () => {
      const local = largeFile(bench);
      const value = await timed(() => copy(cluster, local));
      const { bytes } = await withClient(cluster, (fs) => fs.checksum(PATH));
      await clearAway(cluster, PATH);
      return { value, outcome: bytes.toString('hex') };
    }),
  });
  return { name, unit: 's', targets, prepare };
}

function download(name: string, title: string, targets: Row['targets'], copy: Copy): Row {
  async function prepare(bench: Bench) {
    const local = join(bench.scratch, 'downloaded');
    const clusters: Cluster[] = [];
    const trials = await onBoth(bench, async (cluster) => {
      clusters.push(cluster);
      await put(cluster, largeFile(bench));
      return async () => {
        const value = await timed(() => copy(cluster, local));
        const { stdout: outcome } = await run('cksum', [local]);
        rmSync(local);
        return { value, outcome };
      };
    });
    const finish = () => Promise.all(clusters.map((cluster) => clearAway(cluster, PATH)));
    return { title: `${title} of ${sizeLabel(bench.scaled(MEBIBYTES))}`, trials, finish };
  }
  return { name, unit: 's', targets, prepare };
}

export const TRANSFER_ROWS: Row[] = [
  upload('put', 'put', { hadoop: 2 }, put),
  download('get', 'get', { hadoop: 2 }, get),
  {
    name: 'put-small',
    unit: 's',
    targets: { hadoop: 2 },
    async prepare(bench) {
      const files = bench.scaled(SMALL_FILES);
      const local = inputDirectory(records, bench.scaled(SMALL_FILES_MEBIBYTES), { files });
      const trials = await onBoth(bench, (cluster) => async () => {
        // Tusker's shell copies 32 small files at once by default, and Apache's must be told to.
        const value = await timed(() => cluster.fs('-put', '-t', '32', local, PATH));
        const { fileCount, length } = await withClient(cluster, (fs) => fs.contentSummary(PATH));
        await clearAway(cluster, PATH);
        return { value, outcome: `${fileCount} files, ${length} bytes` };
      });
      return { title: `put of ${files.toLocaleString('en')} small files`, trials };
    },
  },
  {
    name: 'ls',
    unit: 's',
    targets: { hadoop: 5 },
    prepare: async (bench) => ({
      title: 'hadoop fs -ls',
      trials: await onBoth(bench, async (cluster) => {
        await cluster.fs('-mkdir', '-p', '/listed/a', '/listed/b');
        return async () => {
          let outcome = '';
          const value = await timed(async () => (outcome = (await cluster.fs('-ls', '/listed')).stdout));
          return { value, outcome: outcome.replace(/\S+ \d\d:\d\d/g, '') };
        };
      }),
    }),
  },
  upload('webhdfs-write', 'WebHDFS write', {}, curl('CREATE', '--upload-file')),
  download('webhdfs-read', 'WebHDFS read', {}, curl('OPEN', '--output')),
];
