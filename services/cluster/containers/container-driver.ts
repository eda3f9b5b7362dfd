import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import Docker, { type ContainerCreateOptions, type ContainerInfo } from 'dockerode';
import { ioError, messageOf } from '../../common/errors.ts';
import { loginName } from '../../common/user.ts';
import { clusterOwner } from '../../hdfs/settings.ts';
import { STOP_GRACE_SECONDS, type DaemonStatus, type Driver, type StopSignal } from '../driver.ts';
import { confDirectoryOf, SETTINGS_VARIABLE } from '../locations.ts';
import { lastLine } from '../log-files.ts';
import { checkPortsFree, LOOPBACK, portId, PORTS } from '../ports.ts';
import { sharedSettings, type ClusterRecord } from '../record.ts';
import { describeDaemon } from '../roles.ts';
import type { RunOptions, RunResult } from '../run-command.ts';
import { among, type Placement } from '../topology.ts';
import {
  containerSettings,
  MOUNTED_CONF,
  planContainers,
  STORAGE,
  type DaemonContainer,
  type HostContainer,
} from './container-plan.ts';

const LABEL = 'tusker.cluster';
const LISTEN_LIMIT_SECONDS = 120;

/** Runs the same containers as the Compose file, through the Docker API. */
export class ContainerDriver implements Driver {
  private readonly docker = new Docker();
  private readonly hosts: HostContainer[];
  private readonly prefix: string;
  private readonly labels: Record<string, string>;
  private readonly ours: { filters: { label: string[] } };

  constructor(
    private readonly home: string,
    private readonly record: ClusterRecord,
  ) {
    this.hosts = planContainers(record.topology, (id) => String(record.ports[id]));
    this.prefix = `tusker-${record.id}`;
    this.labels = { [LABEL]: record.id };
    this.ours = { filters: { label: [`${LABEL}=${record.id}`] } };
  }

  async status(): Promise<DaemonStatus[]> {
    const running = await this.runningNames();
    return Promise.all(
      this.hosts
        .flatMap(({ daemons }) => daemons)
        .map(async ({ name, daemon }) => ({
          ...daemon,
          pid: running.has(name) ? (await this.container(name).inspect()).State.Pid || undefined : undefined,
          dataDir: STORAGE[daemon.role] ?? '/data',
          container: this.fullName(name),
        })),
    );
  }

  async start(daemons: readonly Placement[]): Promise<void> {
    await this.checkImage();
    if ((await this.docker.listNetworks(this.ours)).length === 0) {
      await this.docker.createNetwork({ Name: this.prefix, Labels: this.labels });
    }
    const running = await this.runningNames();
    await settleAll(this.hosts, async (host) => {
      const chosen = containersOf(host, daemons);
      if (chosen.length > 0 && !running.has(host.name)) await this.startHost(host);
      await settleAll(chosen, (each) => this.startDaemon(host, each));
    });
  }

  async stop(daemons: readonly Placement[], signal: StopSignal): Promise<Placement[]> {
    const running = await this.runningNames();
    const stopped: Placement[] = [];
    await settleAll(this.hosts, async (host) => {
      const chosen = containersOf(host, daemons).filter(({ name }) => running.has(name));
      await settleAll(chosen, async ({ name, daemon }) => {
        const container = this.container(name);
        await (signal === 'SIGKILL' ? container.kill() : container.stop({ t: STOP_GRACE_SECONDS }));
        await container.wait();
        running.delete(name);
        stopped.push(daemon);
      });
      const isEmpty = !host.daemons.some(({ name }) => running.has(name));
      if (isEmpty && running.has(host.name)) await this.container(host.name).stop();
    });
    return stopped;
  }

  async lastWords(daemon: Placement): Promise<string> {
    const [{ name }] = this.hosts.flatMap((host) => containersOf(host, [daemon]));
    const frames = await this.container(name).logs({ stderr: true, tail: 20 });
    const { stderr } = await this.demultiplex(new PassThrough().end(frames));
    return lastLine(stderr) || `see docker logs ${this.fullName(name)}`;
  }

  async destroy(): Promise<void> {
    const containers = await this.listContainers(true);
    const isHost = ({ HostConfig }: ContainerInfo): boolean => HostConfig.NetworkMode === this.prefix;
    for (const group of [containers.filter((each) => !isHost(each)), containers.filter(isHost)]) {
      await settleAll(group, ({ Id }) => this.docker.getContainer(Id).remove({ force: true }));
    }
    const { Volumes } = await this.docker.listVolumes(this.ours);
    await settleAll(Volumes, ({ Name }) => this.docker.getVolume(Name).remove());
    await settleAll(await this.docker.listNetworks(this.ours), ({ Id }) =>
      this.docker.getNetwork(Id).remove(),
    );
  }

  runOnMaster(command: readonly string[], options: RunOptions): Promise<RunResult> {
    return this.execute(this.hosts[0].name, command, options);
  }

  private async startHost({ name, host, publications, volumes }: HostContainer): Promise<void> {
    const bindings: Record<string, object[]> = {};
    for (const publication of publications) {
      const port = this.record.ports[portId(publication.daemon, publication)];
      await checkPortsFree(publication.daemon, [port]);
      bindings[`${publication.containerPort}/tcp`] = [{ HostIp: LOOPBACK, HostPort: String(port) }];
    }
    await this.replaceContainer(name, volumes, {
      Hostname: host,
      Cmd: ['sleep', 'infinity'],
      ExposedPorts: Object.fromEntries(Object.keys(bindings).map((port) => [port, {}])),
      HostConfig: { Init: true, NetworkMode: this.prefix, PortBindings: bindings },
      NetworkingConfig: { EndpointsConfig: { [this.prefix]: { Aliases: [host, name] } } },
    });
  }

  private async startDaemon(
    host: HostContainer,
    { name, daemon, command, user, volumes }: DaemonContainer,
  ): Promise<void> {
    const joined = `container:${this.fullName(host.name)}`;
    await this.replaceContainer(name, volumes, {
      Cmd: [...command],
      User: user,
      HostConfig: { NetworkMode: joined, PidMode: joined },
    });
    const poll = `until : 2>/dev/null </dev/tcp/${LOOPBACK}/${PORTS[daemon.role][0].standard}; do sleep 0.05; done`;
    const listening = this.execute(name, ['timeout', `${LISTEN_LIMIT_SECONDS}`, 'bash', '-c', poll], {});
    // The engine refuses a command in a container that has ended, and may never finish one that was running there.
    const watch = new AbortController();
    const ended = this.container(name).wait({ abortSignal: watch.signal });
    const isUp = await Promise.race([
      listening.then(({ code }) => code === 0),
      ended.then(() => false),
    ]).catch(() => false);
    watch.abort();
    if (isUp) return;
    throw ioError(`${describeDaemon(daemon)} cannot start: ${await this.lastWords(daemon)}`);
  }

  /** A new container takes the current settings; the data is in volumes. */
  private async replaceContainer(
    name: string,
    volumes: readonly string[],
    own: ContainerCreateOptions,
  ): Promise<void> {
    const { image, topology } = this.record;
    const old = (await this.listContainers(true)).some(({ Names }) =>
      Names.includes(`/${this.fullName(name)}`),
    );
    if (old) await this.container(name).remove({ force: true });
    const binds = volumes.map((volume) => this.fullName(volume));
    for (const bind of binds)
      await this.docker.createVolume({ Name: bind.split(':')[0], Labels: this.labels });
    const settings = { [clusterOwner.key]: loginName(), ...sharedSettings(this.record) };
    const container = await this.docker.createContainer({
      ...own,
      name: this.fullName(name),
      Image: image,
      Labels: this.labels,
      Env: [`${SETTINGS_VARIABLE}=${containerSettings(topology, settings)}`],
      HostConfig: {
        ...own.HostConfig,
        Binds: [`${confDirectoryOf(this.home)}:${MOUNTED_CONF}:ro`, ...binds],
        CapDrop: ['ALL'],
        SecurityOpt: ['no-new-privileges:true'],
      },
    });
    await container.start();
  }

  private async execute(name: string, command: readonly string[], options: RunOptions): Promise<RunResult> {
    const execution = await this.container(name).exec({
      Cmd: [...command],
      Env: Object.entries(options.env ?? {}).map(([key, value]) => `${key}=${value}`),
      WorkingDir: options.cwd,
      AttachStdin: true,
      AttachStdout: true,
      AttachStderr: true,
    });
    const stream = await execution.start({ hijack: true, stdin: true });
    const output = this.demultiplex(stream.end(options.input));
    return { ...(await output), code: (await execution.inspect()).ExitCode };
  }

  private async demultiplex(frames: NodeJS.ReadableStream): Promise<Omit<RunResult, 'code'>> {
    const [out, err] = [new PassThrough(), new PassThrough()];
    this.docker.modem.demuxStream(frames, out, err);
    const ended = finished(frames, { writable: false }).finally(() => [out.end(), err.end()]);
    const [stdout, stderr] = await Promise.all([text(out), text(err), ended]);
    return { stdout, stderr };
  }

  private async checkImage(): Promise<void> {
    const { image } = this.record;
    try {
      await this.docker.getImage(image).inspect();
    } catch (cause) {
      const build = `docker build -f images/Dockerfile -t ${image} .`;
      throw ioError(`Docker has no image "${image}". Build it in Tusker's checkout: ${build}`, { cause });
    }
  }

  private async listContainers(all: boolean): Promise<ContainerInfo[]> {
    try {
      return await this.docker.listContainers({ all, ...this.ours });
    } catch (cause) {
      throw ioError(`Cannot reach Docker (${messageOf(cause)}). Start it, or set DOCKER_HOST.`, { cause });
    }
  }

  private async runningNames(): Promise<Set<string>> {
    const names = (await this.listContainers(false)).flatMap(({ Names }) => Names);
    return new Set(names.map((name) => name.slice(`/${this.prefix}-`.length)));
  }

  private fullName(name: string): string {
    return `${this.prefix}-${name}`;
  }

  private container(name: string): Docker.Container {
    return this.docker.getContainer(this.fullName(name));
  }
}

function containersOf(host: HostContainer, daemons: readonly Placement[]): DaemonContainer[] {
  return host.daemons.filter(({ daemon }) => among(daemons)(daemon));
}

/** Unlike `Promise.all`, it leaves no work under way when it rejects, so that a clean-up sees everything. */
async function settleAll<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const failure = (await Promise.allSettled(items.map(work))).find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
