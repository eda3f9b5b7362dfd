import { sleep } from '../../../common/platform/clock.ts';
import { wholeNumber } from '../arguments.ts';
import { existing, locate, refreshed, requireFile, type Existing } from '../item.ts';
import type { ShellCommand, ShellCommands } from '../shell.ts';
import { contentsOf, type Chunks } from '../transfer.ts';

const KILOBYTE = 1024;
const FOLLOW_INTERVAL_MS = 1000;

function printing(
  help: string,
  decode: (file: Existing, chunks: Chunks) => Chunks | Promise<Chunks>,
): ShellCommand {
  return {
    usage: '[-ignoreCrc] <src> ...',
    help: `${help}\n-ignoreCrc  Print even bytes that fail their checksum.`,
    flags: ['-ignoreCrc'],
    minOperands: 1,
    run: (shell, { flags, operands }) =>
      shell.walk(operands, async (item) => {
        if (shell.out.closed) return;
        await shell.out.copy(await decode(item, contentsOf(requireFile(item), !flags.has('-ignoreCrc'))));
      }),
  };
}

export const displayCommands: ShellCommands = {
  '-cat': printing('Print files as they are.', (_file, chunks) => chunks),
  '-text': printing(
    'Print files as text: decompressed, and a SequenceFile as keys and values.',
    async (file, chunks) => (await import('../as-text.ts')).asText(file.path, chunks),
  ),

  '-head': {
    usage: '<file>',
    help: 'Print the first kilobyte of a file.',
    minOperands: 1,
    maxOperands: 1,
    async run(shell, { operands }) {
      const { fs, path } = requireFile(await locate(shell.fileSystems, operands[0]));
      await shell.out.copy(await fs.open(path, { length: KILOBYTE }));
    },
  },

  '-tail': {
    usage: '[-f] [-s <sleep interval>] <file>',
    help: `Print the last kilobyte of a file.
      -f  Go on printing what is added, until interrupted.
      -s  With -f, look every so many milliseconds. The default is ${FOLLOW_INTERVAL_MS}.`,
    flags: ['-f'],
    valued: ['-s'],
    minOperands: 1,
    maxOperands: 1,
    async run(shell, { flags, values, operands }) {
      const intervalMs = wholeNumber(values.get('-s') ?? String(FOLLOW_INTERVAL_MS), 'sleep interval', 1);
      let file = requireFile(await locate(shell.fileSystems, operands[0]));
      let offset = Math.max(0, file.status.length - KILOBYTE);
      for (;;) {
        offset += await shell.out.copy(await file.fs.open(file.path, { offset }));
        if (!flags.has('-f') || shell.out.closed) return;
        await sleep(shell.clock, intervalMs);
        // Flushed bytes can be read before the status counts them, so only a length that falls means a cut.
        const { length: before } = file.status;
        file = existing(await refreshed(file));
        if (file.status.length < before) offset = file.status.length;
      }
    },
  },

  '-checksum': {
    usage: '[-v] <src> ...',
    help: `Print each file's checksum. It is made from those of the blocks, so it depends on the block size.
      -v  Print the block size too.`,
    flags: ['-v'],
    minOperands: 1,
    run: (shell, { flags, operands }) =>
      shell.walk(operands, async (item) => {
        const checksum = await requireFile(item).fs.checksum(item.path);
        const value = checksum ? `${checksum.algorithm}\t${checksum.bytes.toString('hex')}` : 'NONE';
        shell.out.line(
          `${item.shown}\t${value}${flags.has('-v') ? `\tBlockSize=${item.status.blockSize}` : ''}`,
        );
      }),
  },
};
