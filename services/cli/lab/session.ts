/** One student's run through a lab. What must be remembered is in the lab's directory in HDFS. */
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { illegalArgument, messageOf } from '../../common/errors.ts';
import { childPath } from '../../common/fs/path.ts';
import { readWhole, writeWhole } from '../../common/fs/whole-file.ts';
import type { LabFolder } from './catalogue.ts';
import { inLanguage, type Lab } from './lab.ts';
import { ClusterWorkbench, type LabPlace } from './workbench.ts';

const STATE_FILE = '.lab.json';

export const HANDOUTS = { en: 'README.md', zh: 'README.zh.md' };

interface State {
  readonly localDirectory: string;
  /** By the cluster's clock. */
  readonly startedAt: number;
  readonly facts: unknown;
}

export interface CheckResult {
  readonly id: string;
  readonly title: string;
  readonly passed: boolean;
  readonly problem?: string;
  readonly hint?: string;
}

export class LabSession {
  private readonly statePath: string;

  constructor(
    private readonly folder: LabFolder,
    private readonly lab: Lab<unknown>,
    private readonly place: LabPlace,
  ) {
    this.statePath = childPath(place.directory, STATE_FILE);
  }

  /** Gives the student's directory. A lab that is under way keeps its work. */
  async start(): Promise<string> {
    const { fs, directory } = this.place;
    if (await fs.status(this.statePath)) return this.handOut((await this.state()).localDirectory);
    if (await fs.status(directory)) {
      throw illegalArgument(`${directory} is in HDFS already, and no lab made it. Move it away first.`);
    }
    return this.setUp(resolve(this.folder.name));
  }

  async check(): Promise<CheckResult[]> {
    const { localDirectory, startedAt, facts } = await this.state();
    const bench = new ClusterWorkbench(this.place, localDirectory, startedAt);
    const results: CheckResult[] = [];
    for (const check of this.lab.checks) {
      const [title, hint] = [check.title, check.hint].map((words) => inLanguage(words, this.place.language));
      const { id } = check;
      try {
        const passed = (await check.verify(bench, facts)) !== false;
        results.push({ id, title, passed, ...(!passed && { hint }) });
      } catch (error) {
        results.push({ id, title, passed: false, problem: messageOf(error), hint });
      }
    }
    return results;
  }

  /** The student's own files stay. */
  async reset(): Promise<string> {
    const { localDirectory, startedAt } = await this.state();
    await this.lab.restore?.(new ClusterWorkbench(this.place, localDirectory, startedAt));
    await this.place.fs.delete(this.place.directory, { recursive: true });
    return this.setUp(localDirectory);
  }

  private async setUp(localDirectory: string): Promise<string> {
    const { fs, directory } = this.place;
    this.handOut(localDirectory);
    await fs.mkdirs(directory);
    try {
      const startedAt = (await fs.status(directory))?.modificationTime ?? 0;
      const facts = await this.lab.setUp?.(new ClusterWorkbench(this.place, localDirectory, startedAt));
      await writeWhole(fs, this.statePath, JSON.stringify({ localDirectory, startedAt, facts }));
    } catch (error) {
      await fs.delete(directory, { recursive: true });
      throw error;
    }
    return localDirectory;
  }

  private handOut(localDirectory: string): string {
    mkdirSync(localDirectory, { recursive: true });
    const copies = [['files', '.'], ...Object.values(HANDOUTS).map((name) => [name, name])];
    for (const [from, to] of copies) {
      const source = join(this.folder.path, from);
      if (existsSync(source)) cpSync(source, join(localDirectory, to), { recursive: true, force: false });
    }
    return localDirectory;
  }

  private async state(): Promise<State> {
    if (!(await this.place.fs.status(this.statePath))) {
      throw illegalArgument(`The lab ${this.folder.name} is not set up. Begin with: tusker lab start`);
    }
    return JSON.parse((await readWhole(this.place.fs, this.statePath)).toString()) as State;
  }
}
