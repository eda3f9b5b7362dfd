import type { Command as Parser } from 'commander';
import { chaosOver, type Chaos, type ReplicaChoice, type WaitLimit } from '../../cluster/chaos/chaos.ts';
import type { ChaosStatus } from '../../cluster/chaos/perform.ts';
import { anyRequest } from '../../cluster/chaos/requests.ts';
import { targetOf } from '../../cluster/chaos/targets.ts';
import { parseRequest } from '../../common/parse-request.ts';
import { commanderCommand, directoryOption } from '../cluster/options.ts';
import { defineRun } from './run.ts';
import { openSubject, type Subject } from './subject.ts';
import { wholeNumber } from './whole-number.ts';

type Say = (result: Promise<string>) => Promise<void>;

const TARGET_HELP = '\nA TARGET is a node (user1), a role (datanode), one daemon (datanode@user1), or all.';

function formatStatus({ daemons, faults }: ChaosStatus): string {
  return [...daemons.map((daemon) => `${daemon.state.padEnd(8)} ${targetOf(daemon)}`), ...faults].join('\n');
}

function defineFaults(parser: Parser, chaos: Chaos, say: Say): void {
  const define = (usage: string, description: string): Parser =>
    parser.command(usage).description(description);
  const signals = {
    kill: 'End daemons and their tasks, as kill -9 does',
    pause: 'Freeze daemons and their tasks',
    resume: 'Wake what is paused',
    restart: 'Kill what is running, and start it again',
  };
  for (const [action, description] of Object.entries(signals) as [keyof typeof signals, string][]) {
    define(`${action} <TARGET>`, description).action((target: string) => say(chaos[action](target)));
  }
  define('partition <NODES> [OTHERS]', 'Cut nodes, joined by commas, off from others or from all the rest')
    .option('--one-way', 'NODES can still receive')
    .action((nodes: string, others: string | undefined, { oneWay }: { oneWay?: boolean }) =>
      say(chaos.partition(nodes.split(','), { others: others?.split(','), oneWay })),
    );
  define('slow <NODE>', 'Delay all that a node sends')
    .argument('<MS>', 'the delay', wholeNumber)
    .action((node: string, delayMs: number) => say(chaos.slow(node, delayMs)));
  const damages = [
    ['corrupt-replica', 'corruptReplica', 'Change one byte of a replica on its disk'],
    ['delete-replica', 'deleteReplica', "Remove a replica's files from its disk"],
  ] as const;
  for (const [name, method, description] of damages) {
    define(`${name} <PATH>`, description)
      .option('--block <N>', "which of the file's blocks, counted from 0", wholeNumber)
      .option('--node <NODE>', 'whose replica')
      .action((path: string, choice: ReplicaChoice) => say(chaos[method](path, choice)));
  }
  define('fill-disk <TARGET>', 'Leave HDFS no room').action((target: string) => say(chaos.fillDisk(target)));
  define('fail-pipeline <NODE>', 'Break the next write that passes through a DataNode')
    .argument('<BYTES>', 'how much gets through first', wholeNumber)
    .action((node: string, bytes: number) => say(chaos.failPipeline(node, bytes)));
  define('kill-task [ID]', 'Kill an attempt, or one of a job').action((id?: string) =>
    say(chaos.killTask(id)),
  );
  define('heal', 'Lift every fault, and start or resume every daemon').action(() => say(chaos.heal()));
}

function defineWaits(wait: Parser, chaos: Chaos, say: Say): void {
  wait.option('--timeout <SECONDS>', 'when to give up', wholeNumber, 120);
  const limit = (): WaitLimit => ({ timeoutMs: 1000 * wait.opts<{ timeout: number }>().timeout });
  const define = (usage: string, description: string): Parser => wait.command(usage).description(description);
  define('replicated [PATH]', 'until each block has its replicas, undamaged and on nodes that are up').action(
    (path?: string) => say(chaos.untilReplicated(path, limit())),
  );
  define('dead <NODE>', 'until the NameNode gives a node up').action((node: string) =>
    say(chaos.untilDead(node, limit())),
  );
  define('live <NODE>', 'until the NameNode counts on a node').action((node: string) =>
    say(chaos.untilLive(node, limit())),
  );
  define('mapped [JOB]', 'until a job, by default the newest, is half mapped')
    .option('--percent <N>', 'or this far', wholeNumber)
    .action((job: string | undefined, { percent }: { percent?: number }) =>
      say(chaos.untilMapped({ job, percent, ...limit() })),
    );
  define('ready', 'until HDFS is writable and the running workers have registered').action(() =>
    say(chaos.untilReady(limit())),
  );
}

export const command = commanderCommand('tusker chaos', (parser, context) => {
  parser.addOption(directoryOption()).addHelpText('after', TARGET_HELP);
  const subject = (): Promise<Subject> => openSubject(parser.opts<{ dir: string }>().dir, context);
  const chaos = chaosOver(async () => (await subject()).controller);
  const say: Say = async (result) => void context.stdout.write(`${await result}\n`);

  defineFaults(parser, chaos, say);
  defineWaits(parser.command('wait').description('Wait for the cluster or a job'), chaos, say);
  defineRun(parser, async () => ({ ...(await subject()), chaos }), context.stdout);
  parser
    .command('status')
    .description('List the daemons and the faults in force')
    .option('--json', 'print JSON')
    .action(({ json }: { json?: boolean }) =>
      say(chaos.status().then((status) => (json ? JSON.stringify(status) : formatStatus(status)))),
    );
  parser
    .command('token')
    .description('Print the token that the console and HTTP clients need')
    .action(() => say(chaos.token()));
  // How the container driver hands a request to the master's shell.
  parser
    .command('request <JSON>', { hidden: true })
    .action(async (text: string) =>
      say((await subject()).controller.perform(parseRequest(anyRequest, JSON.parse(text)))),
    );
});
