import { addAbortSignal } from 'node:stream';
import { ioError, unsupported } from '../../../common/errors.ts';
import { wholeNumber, type Arguments } from '../arguments.ts';
import { checkDestination, refuseIdentical, soleMatch, splitOperands, targetOf } from '../destination.ts';
import {
  alreadyExists,
  childOf,
  childrenOf,
  existing,
  locateLocal,
  pathError,
  refreshed,
  requireFile,
  sortedByName,
  type Existing,
  type Item,
} from '../item.ts';
import type { Shell, ShellCommand, ShellCommands } from '../shell.ts';
import { contentsOf, Transfer, type Chunks } from '../transfer.ts';
import { copyAll, type Attribute, type CopyOptions } from '../tree-copy.ts';

const STDIN = '-';
const ATTRIBUTES: Record<string, Attribute> = { t: 'times', o: 'ownership', p: 'permission' };

const OVERWRITE_HELP = '-f  Replace files that exist.';
const PRESERVE_HELP = '-p  Keep times, owners and permissions.';
const DIRECT_HELP = '-d  Write under the final name from the start, not as NAME._COPYING_.';
const PARALLEL_HELP = '-t  Copy this many files at once. By default: 32 small ones, or 4 large ones.';

function copyOptions({ flags, values }: Arguments): CopyOptions {
  const letters = [...flags].find((flag) => flag.startsWith('-p'))?.slice(2);
  const threads = values.get('-t');
  return {
    overwrite: flags.has('-f'),
    direct: flags.has('-d'),
    replication: flags.has('-l') ? 1 : undefined,
    verifyChecksum: !flags.has('-ignoreCrc'),
    // Tusker has no ACLs (a) or extended attributes (x) to lose.
    preserve:
      letters === undefined ? [] : [...(letters || 'top')].flatMap((letter) => ATTRIBUTES[letter] ?? []),
    parallelism: threads === undefined ? undefined : wholeNumber(threads, 'thread count', 1),
  };
}

async function localItems(shell: Shell, locations: readonly string[]): Promise<Item[]> {
  const items: Item[] = [];
  await shell.each(locations, async (location) => items.push(await locateLocal(shell.fileSystems, location)));
  return items;
}

const standardInput = (shell: Shell, transfer: Transfer): Chunks =>
  addAbortSignal(transfer.signal, shell.context.stdin);

async function upload(shell: Shell, operands: readonly string[], options: CopyOptions): Promise<void> {
  const { sources, destination: pattern } = splitOperands(operands);
  const destination = await soleMatch(shell, pattern);
  if (sources.length > 1 || sources[0] !== STDIN) {
    return copyAll(shell, await localItems(shell, sources), destination, options);
  }
  const target = destination.status?.isDirectory ? await refreshed(childOf(destination, STDIN)) : destination;
  await Transfer.run(shell, (transfer) => transfer.save(standardInput(shell, transfer), target, options));
}

const put: ShellCommand = {
  usage: '[-f] [-p] [-l] [-d] [-t <thread count>] <localsrc> ... <dst>',
  help: `Copy local files and directories to <dst>. A source of - is standard input.
    ${OVERWRITE_HELP}
    ${PRESERVE_HELP}
    -l  Store one replica only.
    ${DIRECT_HELP}
    ${PARALLEL_HELP}`,
  flags: ['-f', '-p', '-l', '-d'],
  valued: ['-t', '-q'],
  minOperands: 1,
  run: (shell, args) => upload(shell, args.operands, copyOptions(args)),
};

const get: ShellCommand = {
  usage: '[-f] [-p] [-ignoreCrc] [-t <thread count>] <src> ... <localdst>',
  help: `Copy files and directories to this machine.
    ${OVERWRITE_HELP}
    ${PRESERVE_HELP}
    -ignoreCrc  Copy even bytes that fail their checksum.
    ${PARALLEL_HELP}`,
  flags: ['-f', '-p', '-crc', '-ignoreCrc'],
  valued: ['-t', '-q'],
  minOperands: 1,
  async run(shell, args) {
    if (args.flags.has('-crc')) throw unsupported('Tusker does not support local .crc files.');
    const { sources, destination } = splitOperands(args.operands);
    const target = await locateLocal(shell.fileSystems, destination);
    await copyAll(shell, await shell.expand(sources), target, copyOptions(args));
  },
};

async function* joined(files: readonly Existing[], separatorAfter: (file: Existing) => boolean): Chunks {
  for (const file of files) {
    yield* contentsOf(file);
    if (separatorAfter(file)) yield Buffer.from('\n');
  }
}

const totalLength = (files: readonly Existing[]): number =>
  files.reduce((sum, file) => sum + file.status.length, 0);

export const copyCommands: ShellCommands = {
  '-put': put,
  '-copyFromLocal': { ...put, help: 'The same as -put.' },
  '-moveFromLocal': {
    ...put,
    usage: '[-f] [-p] [-l] [-d] <localsrc> ... <dst>',
    help: 'As -put, but remove each source once it is copied.',
    valued: [],
    run: (shell, args) => upload(shell, args.operands, { ...copyOptions(args), removeSource: true }),
  },
  '-get': get,
  '-copyToLocal': { ...get, help: 'The same as -get.' },

  '-cp': {
    usage: '[-f] [-p | -p[top]] [-d] [-t <thread count>] <src> ... <dst>',
    help: `Copy files and directories, within a file system or between two.
      ${OVERWRITE_HELP}
      ${PRESERVE_HELP} Letters choose among them: -pt keeps only times.
      ${DIRECT_HELP}
      ${PARALLEL_HELP}`,
    flags: ['-f', '-d'],
    flagPattern: /^-p[topax]*$/,
    valued: ['-t', '-q'],
    minOperands: 2,
    async run(shell, args) {
      const { sources, destination } = splitOperands(args.operands);
      const target = await soleMatch(shell, destination);
      await copyAll(shell, await shell.expand(sources), target, copyOptions(args));
    },
  },

  '-mv': {
    usage: '<src> ... <dst>',
    help: 'Move or rename within one file system. Nothing is ever replaced.',
    minOperands: 2,
    async run(shell, { operands }) {
      const split = splitOperands(operands);
      const destination = await soleMatch(shell, split.destination);
      const sources = await shell.expand(split.sources);
      await checkDestination(destination, sources.length, false);
      await shell.each(sources, async (source) => {
        const target = await targetOf(existing(source), destination);
        if (source.fs.uri !== target.fs.uri)
          throw pathError(source.shown, 'Does not match target filesystem');
        if (target.status) throw alreadyExists(target);
        await target.fs.rename(source.path, target.path);
      });
    },
  },

  '-getmerge': {
    usage: '[-nl] [-skip-empty-file] <src> ... <localdst>',
    help: `Join files, and the files directly inside directories, into one local file.
      -nl  Add a newline after each file.
      -skip-empty-file  But not after an empty one.`,
    flags: ['-nl', '-skip-empty-file'],
    minOperands: 2,
    async run(shell, { flags, operands }) {
      const { sources, destination } = splitOperands(operands);
      const target = await locateLocal(shell.fileSystems, destination);
      if (target.status) requireFile(target);
      const groups: Existing[][] = [];
      await shell.walk(sources, async (item) => {
        groups.push(item.status.isDirectory ? sortedByName(await childrenOf(item)) : [item]);
      });
      if (shell.exitCode !== 0) return;

      const files = groups.flat().filter((file) => !file.status.isDirectory);
      const needsNewline = (file: Existing): boolean =>
        flags.has('-nl') && (file.status.length > 0 || !flags.has('-skip-empty-file'));
      await Transfer.run(shell, (transfer) => {
        transfer.progress.expect(totalLength(files));
        return transfer.save(joined(files, needsNewline), target, { overwrite: true });
      });
    },
  },

  '-appendToFile': {
    usage: '[-n] <localsrc> ... <dst>',
    help: `Add local files to the end of <dst>, which is made if need be. A source of - is standard input.
      -n  Start a new block.`,
    flags: ['-n'],
    async run(shell, { flags, operands }) {
      if (operands.length < 2) throw ioError('missing destination argument');
      const { sources, destination } = splitOperands(operands);
      const target = await soleMatch(shell, destination);
      const { fs, path, status } = target;
      const fromStdin = sources.includes(STDIN);
      if (fromStdin && sources.length > 1)
        throw ioError('stdin (-) must be the sole input argument when present');
      // Every source is checked first, since an append cannot be taken back.
      const files = fromStdin ? [] : (await localItems(shell, sources)).map(requireFile);
      for (const file of files) refuseIdentical(file, target);
      if (shell.exitCode !== 0) return;

      await Transfer.run(shell, async (transfer) => {
        transfer.progress.expect(totalLength(files));
        const writer = status ? await fs.append(path, { newBlock: flags.has('-n') }) : await fs.create(path);
        await transfer.pour(fromStdin ? standardInput(shell, transfer) : joined(files, () => false), writer);
      });
    },
  },
};
