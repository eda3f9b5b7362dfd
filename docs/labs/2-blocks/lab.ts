import { createHash } from 'node:crypto';
import type { Lab } from 'tusker';
import { accessLog, asText, MIB } from '../sample-data.ts';

const log = asText(accessLog());

export default {
  title: { en: 'Blocks and replicas', zh: '数据块与副本' },
  setUp: (bench) => bench.putLocal('access.log', log),
  checks: [
    {
      id: 'upload',
      title: { en: 'access.log is in blocks of 1 MiB', zh: 'access.log 以 1 MiB 的块存放' },
      hint: {
        en: 'A block size is chosen when a file is written: put it again with -f, and -D dfs.blocksize=1m before -put.',
        zh: '块大小在写文件时确定：加上 -f 重新上传，并把 -D dfs.blocksize=1m 写在 -put 之前。',
      },
      verify: async (bench) =>
        (await bench.read('access.log')) === log &&
        (await bench.fs.status(bench.path('access.log')))?.blockSize === MIB,
    },
    {
      id: 'sizes',
      title: { en: 'You counted the blocks and measured the last', zh: '块数和最后一块的长度正确' },
      hint: {
        en: 'fsck -files -blocks prints len= for each block.',
        zh: 'fsck -files -blocks 会给出每一块的 len=。',
      },
      verify: (bench) =>
        Number(bench.answer('blocks')) === Math.ceil(log.length / MIB) &&
        Number(bench.answer('last-block-bytes')) === log.length % MIB,
    },
    {
      id: 'block-file',
      title: { en: 'You found the first block on a disk', zh: '在磁盘上找到了第一块' },
      hint: {
        en: 'Run md5sum on the blk_ file of block 0, not on its .meta file.',
        zh: '对第 0 块的 blk_ 文件运行 md5sum，而不是它的 .meta 文件。',
      },
      verify: (bench) =>
        bench.answer('first-block-md5').startsWith(createHash('md5').update(log.slice(0, MIB)).digest('hex')),
    },
    {
      id: 'one-replica',
      title: { en: 'single.log has one replica of each block', zh: 'single.log 的每一块只有一个副本' },
      hint: {
        en: 'Copy the file with -cp, then use -setrep -w 1, which waits until the spare replicas are gone.',
        zh: '用 -cp 复制文件，再执行 -setrep -w 1，它会等到多余的副本删除完毕。',
      },
      verify: async (bench) =>
        (await bench.read('single.log')) === log &&
        (await bench.fs.blockLocations(bench.path('single.log'))).every(({ hosts }) => hosts.length === 1),
    },
  ],
} satisfies Lab;
