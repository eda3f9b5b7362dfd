import { pipeline } from 'node:stream/promises';
import { nodeAddress } from '../../common/config/core-settings.ts';
import { fileAlreadyExists } from '../../common/errors.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { fsckPages, FsckProtocol, type FsckEntry } from '../../hdfs/protocol/fsck-protocol.ts';
import type { Command } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { parseArguments, UsageError } from '../fs-shell/arguments.ts';
import { requireHdfs } from '../fs-shell/backing.ts';
import { existing, locate } from '../fs-shell/item.ts';
import { GENERAL_FAILURE, runShell } from '../fs-shell/program.ts';
import { Shell } from '../fs-shell/shell.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { withPlainDash } from '../hints.ts';
import { javaDate } from '../../common/stock-format.ts';
import { describeBlock, describeFile } from './fsck-report/details.ts';
import { isLost, sizeOf } from './fsck-report/diagnosis.ts';
import { Summary } from './fsck-report/summary.ts';

const USAGE = `Usage: hdfs fsck [generic options] <path> [options]
  -files           Print every file.
  -blocks          With -files, print every block.
  -locations       With -blocks, print where each replica is.
  -racks           The same, by rack.
  -replicaDetails  The same, with the state of each replica.
  -openforwrite    Check the files that are being written too.
  -move            Copy what is left of damaged files to /lost+found.
  -delete          Delete damaged files.
  -list-corruptfileblocks  Only list the blocks that cannot be read, with their files.
  -blockId <blk_ID> ...    Only describe these blocks.
`;

/** These ask about features that Tusker lacks, so they have nothing to add. */
const IDLE_FLAGS = ['-includeSnapshots', '-maintenance', '-showprogress'];
const FLAGS = [...USAGE.match(/(?<=^ {2})-\S+/gm)!, ...IDLE_FLAGS];

const EXIT_CODES = { LIVE: 0, CORRUPT: 1, DECOMMISSIONED: 2, DECOMMISSIONING: 3 };

interface Check {
  readonly shell: Shell;
  readonly facts: Proxy<FsckProtocol>;
  readonly fs: FileSystem;
  readonly path: string;
  readonly flags: ReadonlySet<string>;
}

/** Saves each run of readable blocks as one numbered file. */
async function salvage(fs: FileSystem, file: FsckEntry): Promise<void> {
  const directory = `/lost+found${file.path}`;
  if (await fs.status(directory))
    throw fileAlreadyExists(`${directory} exists, so ${file.path} is left as it is`);
  await fs.mkdirs(directory);
  const runs = [{ offset: 0, length: 0 }];
  for (const block of file.blocks) {
    const run = runs[runs.length - 1];
    if (isLost(block)) runs.push({ offset: run.offset + run.length + sizeOf([block]), length: 0 });
    else run.length += sizeOf([block]);
  }
  const { permission } = (await fs.status(file.path))!;
  for (const [index, run] of runs.filter(({ length }) => length > 0).entries()) {
    await pipeline(await fs.open(file.path, run), await fs.create(`${directory}/${index}`, { permission }));
  }
}

async function repair({ fs, flags }: Check, file: FsckEntry): Promise<void> {
  if (flags.has('-move')) await salvage(fs, file);
  if (flags.has('-delete')) await fs.delete(file.path);
}

async function checkTree(check: Check): Promise<void> {
  const { shell, flags, path } = check;
  const startedAt = shell.clock.now();
  shell.out.line(`${banner(shell, `for path ${path} `)}\n`);
  let summary: Summary | undefined;
  for await (const page of fsckPages(check.facts, check.path)) {
    summary ??= new Summary(page);
    for (const entry of page.entries) {
      if (entry.isDirectory) {
        summary.directories++;
        if (flags.has('-files')) shell.out.line(`${entry.path} <dir>`);
      } else if (entry.openForWrite && !flags.has('-openforwrite')) {
        summary.skip(entry);
      } else {
        summary.add(entry);
        shell.out.text(describeFile(entry, page, flags));
        if (!entry.openForWrite && entry.blocks.some(isLost)) await shell.attempt(() => repair(check, entry));
      }
    }
  }
  const { status } = summary!;
  const took = Math.round(shell.clock.now() - startedAt);
  shell.out.line(
    `\n${String(summary)}\nFSCK ended at ${javaDate(shell.clock.wallTime())} in ${took} milliseconds`,
  );
  shell.out.line(`\n\nThe filesystem under path '${path}' is ${status}`);
  if (status === 'CORRUPT') shell.exitCode ||= EXIT_CODES.CORRUPT;
}

async function listLostBlocks(check: Check, shown: string): Promise<void> {
  const { out } = check.shell;
  let count = 0;
  for await (const { entries } of fsckPages(check.facts, check.path)) {
    for (const { path, blocks } of entries) {
      for (const { block } of blocks.filter(isLost)) {
        if (count++ === 0) out.line(`The list of corrupt blocks under path '${shown}' are:`);
        out.line(`blk_${block.blockId}\t${path}`);
      }
    }
  }
  out.line(`The filesystem under path '${shown}' has ${count} CORRUPT blocks`);
  if (count > 0) check.shell.exitCode = GENERAL_FAILURE;
}

async function checkBlocks({ shell, facts }: Check, names: readonly string[]): Promise<void> {
  shell.out.line(banner(shell));
  for (const name of names) {
    const id = /^blk_(\d+)(_\d+(\.meta)?)?$/.exec(name)?.[1];
    if (!id) throw new UsageError(`Incorrect blockId format: ${name}`);
    const { file } = await facts.findBlock({ blockId: Number(id) });
    shell.out.text(`\n${file ? describeBlock(name, file) : `Block ${name} does not exist\n`}`);
    const [block] = file?.blocks ?? [];
    if (block && isLost(block)) shell.exitCode = EXIT_CODES.CORRUPT;
    for (const { state } of block?.replicas ?? []) shell.exitCode ||= EXIT_CODES[state];
  }
}

function banner({ fileSystems, conf, clock }: Shell, subject = ''): string {
  const who = `${fileSystems.context.user} (auth:SIMPLE) from /${conf.get(nodeAddress)}`;
  return `FSCK started by ${who} ${subject}at ${javaDate(clock.wallTime())}`;
}

async function run(shell: Shell, words: string[]): Promise<void> {
  if (words.length === 0) throw new UsageError('Name a path to check, such as /');
  if (['-h', '-help', '--help'].includes(words[0])) return shell.out.text(USAGE);
  // Unlike the shell's, these options may follow the path.
  const isOption = (word: string): boolean => withPlainDash(word).startsWith('-');
  const { flags } = parseArguments(words.filter(isOption), { flags: FLAGS, maxOperands: 0 });
  const blocksStart = flags.has('-blockId') ? words.indexOf('-blockId') : words.length;
  const [location = '/', extra] = words.slice(0, blocksStart).filter((word) => !isOption(word));
  if (extra) throw new UsageError(`can only operate on one path at a time '${extra}'`);

  const { fs, path } = await requireHdfs(existing(await locate(shell.fileSystems, location)));
  const check = { shell, facts: fs.rpc.proxy(FsckProtocol), fs, path, flags };
  if (flags.has('-blockId'))
    await checkBlocks(
      check,
      words.slice(blocksStart).filter((word) => !isOption(word)),
    );
  else if (flags.has('-list-corruptfileblocks')) await listLostBlocks(check, location);
  else await checkTree(check);
}

export const command: Command = async (words, context) => {
  const { conf, args } = await applyGenericOptions(await context.configuration(), words);
  const shell = new Shell('fsck', openFileSystems(conf, context.platform), context, GENERAL_FAILURE);
  return runShell(
    shell,
    () => run(shell, args),
    (error) => `fsck: ${error.message}\n${USAGE}`,
  );
};
