import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import type { ConfigurationValues } from '../../common/config/configuration.ts';
import { writeWhole } from '../../common/fs/whole-file.ts';
import type { DistributedFileSystem } from '../client/distributed-file-system.ts';
import { CRCS, viewOf } from '../transfer/crc.ts';
import { eventually } from './eventually.ts';
import { expectContents } from './fault-kit.ts';
import { fingerprint, KIB, MIB, sampleBytes } from './files.ts';

/** What the client must do against any HDFS with two DataNodes. `connect` gives a superuser's client by default. */
export function describeClient(
  name: string,
  connect: (settings?: ConfigurationValues, user?: string) => DistributedFileSystem,
): void {
  const layout = { blockSize: MIB, replication: 2 };

  const failure = (name) => expect.objectContaining({ name });

  describe(`the client against ${name}`, () => {
    test.for([0, 1, 511, 512, 513, 512 * KIB, MIB, MIB + 1, 3 * MIB + 777])(
      'round-trips %i bytes',
      async (length) => {
        const fs = connect();
        const path = `/sizes/${length}`;
        await writeWhole(fs, path, sampleBytes(length), layout);
        await expectContents(fs, path, sampleBytes(length));
        expect(await fs.status(path)).toMatchObject({
          path,
          length,
          isDirectory: false,
          permission: 0o644,
          ...layout,
        });
        const blocks = await fs.blockLocations(path);
        expect(blocks.map((block) => block.offset)).toEqual(
          Array.from({ length: Math.ceil(length / MIB) }, (_, i) => i * MIB),
        );
      },
    );

    test('reads any range', async () => {
      const fs = connect();
      const bytes = sampleBytes(2 * MIB + 1000);
      await writeWhole(fs, '/ranges', bytes, layout);
      for (const offset of [0, 1, 512, MIB - 1, MIB, bytes.length - 1, bytes.length, bytes.length + 5]) {
        for (const length of [0, 1, 600, MIB + 3, undefined]) {
          const expected = bytes.subarray(offset, length === undefined ? undefined : offset + length);
          const stream = await fs.open('/ranges', { offset, length });
          expect(stream.length).toBe(expected.length);
          expect(fingerprint(await buffer(stream))).toBe(fingerprint(expected));
        }
      }
    });

    test('goes on after a reader leaves in the middle', async () => {
      const fs = connect();
      await writeWhole(fs, '/left', sampleBytes(4 * MIB));
      for await (const chunk of await fs.open('/left')) if (chunk.length > 0) break;
      await expectContents(fs, '/left', sampleBytes(4 * MIB));
    });

    test('shows readers each flush of a file that is still open', async () => {
      const [fs, reader] = [connect(), connect()];
      const bytes = sampleBytes(MIB + 5000);
      const writer = await fs.create('/growing', layout);
      let written = 0;
      for (const [step, end] of [0, 10, 20, 512, 700, 700, 3000, MIB, MIB + 1, bytes.length].entries()) {
        writer.write(bytes.subarray(written, end));
        written = end;
        await (step % 2 === 0 ? writer.hflush() : writer.hsync());
        await expectContents(reader, '/growing', bytes.subarray(0, end));
      }
      await finished(writer.end());
      await expectContents(reader, '/growing', bytes);
    });

    test('appends within a chunk, across a block, after a full block, and nothing', async () => {
      const fs = connect();
      const bytes = sampleBytes(2 * MIB + 9);
      await writeWhole(fs, '/appended', Buffer.alloc(0), layout);
      let length = 0;
      for (const end of [100, 200, 200, 1500, MIB + 7, 2 * MIB, 2 * MIB, bytes.length]) {
        await finished((await fs.append('/appended')).end(bytes.subarray(length, end)));
        length = end;
        await expectContents(fs, '/appended', bytes.subarray(0, end));
      }
      await finished((await fs.append('/appended', { newBlock: true })).end('x'));
      expect((await fs.blockLocations('/appended')).map((block) => block.length)).toEqual([MIB, MIB, 9, 1]);
    });

    test('truncates on a block boundary at once, and inside a block soon', async () => {
      const fs = connect();
      await writeWhole(fs, '/cut', sampleBytes(3 * MIB), layout);
      expect(await fs.truncate('/cut', 2 * MIB)).toBe(true);
      expect(await fs.truncate('/cut', MIB + 777)).toBe(false);
      await eventually(async () =>
        expect(await fs.namenode.isFileClosed({ path: '/cut' })).toEqual({ result: true }),
      );
      await expectContents(fs, '/cut', sampleBytes(MIB + 777));
      await finished((await fs.append('/cut')).end('more'));
      await expectContents(fs, '/cut', Buffer.concat([sampleBytes(MIB + 777), Buffer.from('more')]));
    });

    test('reads across the short blocks that concat leaves', async () => {
      const fs = connect();
      const parts = [sampleBytes(700, 1), sampleBytes(MIB + 5, 2), sampleBytes(3, 3)];
      for (const [index, part] of parts.entries()) await writeWhole(fs, `/joined/${index}`, part, layout);
      await fs.concat('/joined/0', ['/joined/1', '/joined/2']);
      await expectContents(fs, '/joined/0', Buffer.concat(parts));
      expect(await buffer(await fs.open('/joined/0', { offset: 699, length: 3 }))).toEqual(
        Buffer.concat(parts).subarray(699, 702),
      );
    });

    test('loses the file to a lease recovery, which keeps what was flushed', async () => {
      const [fs, other] = [connect(), connect()];
      const writer = await fs.create('/taken', layout);
      writer.write(sampleBytes(5000));
      await writer.hflush();
      await expect(other.append('/taken')).rejects.toEqual(failure('AlreadyBeingCreatedException'));
      await other.namenode.recoverLease({ path: '/taken', clientName: 'other' });
      await eventually(async () =>
        expect((await other.namenode.isFileClosed({ path: '/taken' })).result).toBe(true),
      );
      await expect(finished(writer.end('too late'))).rejects.toThrow();
      await expectContents(other, '/taken', sampleBytes(5000));
    });

    test('gives the checksums that Hadoop gives', async () => {
      const fs = connect();
      const bytes = sampleBytes(2 * MIB + 300);
      const checksumOf = async (client, path) => {
        const { algorithm, bytes } = await client.checksum(path);
        return `${algorithm} ${bytes.toString('hex')}`;
      };
      await writeWhole(fs, '/sums/empty', Buffer.alloc(0));
      await writeWhole(fs, '/sums/blocks', bytes, layout);
      expect(await checksumOf(fs, '/sums/empty')).toBe(
        'MD5-of-0MD5-of-0CRC32 00000000000000000000000070bc8f4b72a86921468bf8e8441dce51',
      );
      expect(await checksumOf(fs, '/sums/blocks')).toBe(
        'MD5-of-2048MD5-of-512CRC32C 0000020000000000000008008f7b117992932c8116396990a05b3e28',
      );
      const whole = (CRCS.CRC32C.update(0, viewOf(bytes), 0, bytes.length) >>> 0)
        .toString(16)
        .padStart(8, '0');
      const composite = connect({ 'dfs.checksum.combine.mode': 'COMPOSITE_CRC' });
      expect(await checksumOf(composite, '/sums/blocks')).toBe(`COMPOSITE-CRC32C ${whole}`);
    });

    test('appends to a file that has another checksum type', async () => {
      const bytes = sampleBytes(5000);
      const old = connect({ 'dfs.checksum.type': 'CRC32', 'dfs.bytes-per-checksum': 1024 });
      await writeWhole(old, '/crc32', bytes.subarray(0, 2048), layout);
      await finished(
        (await connect({ 'dfs.bytes-per-checksum': 1024 }).append('/crc32')).end(bytes.subarray(2048)),
      );
      await expectContents(old, '/crc32', bytes);
      expect((await old.checksum('/crc32')).algorithm).toBe('MD5-of-0MD5-of-1024CRC32');
    });

    test('writes many small files at once', async () => {
      const fs = connect();
      const seeds = Array.from({ length: 30 }, (_, seed) => seed);
      await Promise.all(seeds.map((seed) => writeWhole(fs, `/many/${seed}`, sampleBytes(900, seed))));
      await Promise.all(seeds.map((seed) => expectContents(fs, `/many/${seed}`, sampleBytes(900, seed))));
      expect(await fs.contentSummary('/many')).toMatchObject({
        length: 27_000,
        fileCount: 30,
        directoryCount: 1,
        nameQuota: -1,
      });
    });

    test('lists a directory of several pages', async () => {
      const fs = connect();
      const names = [
        ...Array.from({ length: 1005 }, (_, i) => `d${String(i).padStart(4, '0')}`),
        '文件',
        '\uff5e',
        '😀',
      ];
      await Promise.all(names.map((name) => fs.mkdirs(`/long/${name}`)));
      expect((await fs.list('/long')).map((status) => status.path).sort()).toEqual(
        names.map((name) => `/long/${name}`).sort(),
      );
    });

    test('renames, deletes and sets attributes', async () => {
      const fs = connect();
      await writeWhole(fs, 'relative/a', sampleBytes(3));
      await writeWhole(fs, 'relative/b', sampleBytes(4));
      await expect(fs.rename('relative/a', 'relative/b')).rejects.toEqual(
        failure('FileAlreadyExistsException'),
      );
      await fs.rename('relative/a', 'relative/b', { overwrite: true });
      await fs.setPermission('relative/b', 0o600);
      await fs.setOwner('relative/b', { owner: 'ada', group: 'staff' });
      await fs.setTimes('relative/b', { modificationTime: 1000 });
      expect(await fs.setReplication('relative/b', 1)).toBe(true);
      const expected = {
        length: 3,
        permission: 0o600,
        owner: 'ada',
        group: 'staff',
        modificationTime: 1000,
        replication: 1,
      };
      expect(await fs.list('relative/b')).toMatchObject([
        { path: `${fs.homeDirectory}/relative/b`, ...expected },
      ]);
      await expect(fs.delete('relative')).rejects.toEqual(failure('PathIsNotEmptyDirectoryException'));
      expect(await fs.delete('relative', { recursive: true })).toBe(true);
      expect(await fs.delete('relative')).toBe(false);
      expect(await fs.status('relative')).toBeUndefined();
      expect((await fs.spaceUsage()).capacity).toBeGreaterThan(0);
    });

    test('names each failure as HDFS does', async () => {
      const fs = connect();
      await writeWhole(fs, '/errors/file', sampleBytes(1));
      const missing = failure('FileNotFoundException');
      await expect(fs.open('/errors/none')).rejects.toEqual(missing);
      await expect(fs.open('/errors')).rejects.toEqual(missing);
      await expect(fs.list('/errors/none')).rejects.toEqual(missing);
      await expect(fs.append('/errors/none')).rejects.toEqual(missing);
      await expect(fs.create('/errors/none/file', { createParent: false })).rejects.toEqual(missing);
      await expect(fs.create('/errors/file')).rejects.toEqual(failure('FileAlreadyExistsException'));
      await expect(fs.create('/errors/odd', { blockSize: MIB + 1 })).rejects.toThrow(
        'must divide block size',
      );
      await expect(connect({}, 'guest').create('/errors/mine')).rejects.toEqual(
        failure('AccessControlException'),
      );
    });
  });
}
