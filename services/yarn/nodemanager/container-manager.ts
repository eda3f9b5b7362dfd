import { join } from 'node:path';
import { parseAddress } from '../../common/address.ts';
import { HadoopError, messageOf } from '../../common/errors.ts';
import type { Logger } from '../../common/logging.ts';
import type { Handlers } from '../../common/rpc/protocol.ts';
import {
  ExitStatus,
  type ApplicationRef,
  type Container,
  type ContainerExit,
  type ContainerRuntime,
} from '../containers/index.ts';
import {
  ContainerTokenIdentifier,
  decodeCredentials,
  encodeCredentials,
  isSignedWith,
  parseContainerId,
  yarnError,
  type ContainerFailure,
  type ContainerManagementProtocol,
  type ContainerStatus,
  type LaunchContext,
  type StartRequest,
} from '../protocol/index.ts';
import type { Heartbeat, NodeIdentity, Orders } from '../protocol/tracker-protocol.ts';
import { launchScript } from './launch-script.ts';
import type { LogKeeper } from './log-keeper.ts';

/** Something that a node runs on behalf of applications, as MapReduce needs its shuffle server. */
export interface AuxiliaryService {
  /** Sent to every ApplicationMaster that starts a container. */
  readonly metadata: Buffer;
  /** Called for each container whose launch context has data for this service. */
  addApplication(applicationId: string, data: Buffer, applicationDirectory: string): void;
  removeApplication(applicationId: string): void;
}

export interface ContainerManagerOptions {
  readonly node: NodeIdentity;
  readonly runtime: ContainerRuntime;
  readonly logs: LogKeeper;
  readonly log: Logger;
  readonly services: ReadonlyMap<string, AuxiliaryService>;
  /** What every container starts with. An application may override it. */
  readonly environment: Readonly<Record<string, string | undefined>>;
  /** Advice to add to the diagnostics of a failed container, if there is any. */
  readonly advise: (diagnostics: string) => string | undefined;
  /** Called when the ResourceManager has something new to hear. */
  readonly onChange: () => void;
}

interface Tracked {
  readonly grant: ContainerTokenIdentifier;
  container?: Container;
  isStopping: boolean;
  exit?: ContainerStatus;
}

interface NodeApplication extends ApplicationRef {
  /** Every container that was ever started, so that none is started twice. */
  readonly containers: Map<string, Tracked>;
}

const SCRIPT = 'launch_container.sh';
const TOKENS = 'container_tokens';

/** The containers of one node, as the ResourceManager and the ApplicationMasters direct them. */
export class ContainerManager {
  private readonly applications = new Map<string, NodeApplication>();
  private readonly reported = new Map<string, Tracked>();
  private key?: Buffer;

  constructor(private readonly options: ContainerManagerOptions) {}

  heartbeat(): Heartbeat {
    const containers = [...this.reported.values()].map(({ grant, isStopping, exit }) => ({
      grant,
      isStopping,
      exit,
    }));
    return {
      node: this.options.node,
      containers,
      applications: [...this.applications.keys()],
      isUrgent: !this.key,
    };
  }

  obey({ key, start, stop, forget, finish }: Orders): void {
    this.key = key;
    for (const request of start) this.start(request);
    for (const { id, exitCode, diagnostics } of stop) this.stop(id, exitCode, diagnostics);
    for (const id of forget) this.reported.delete(id);
    for (const id of finish) this.finish(id);
  }

  handlers(): Handlers<typeof ContainerManagementProtocol> {
    const { services, onChange } = this.options;
    return {
      startContainers: ({ requests }) => {
        const byId = new Map(
          requests.map((request) => [ContainerTokenIdentifier.decode(request.token.identifier).id, request]),
        );
        const { done, failed } = each(
          byId,
          ([id]) => id,
          ([, request]) => this.start(request),
        );
        onChange();
        return {
          succeeded: done,
          failed,
          services: [...services].map(([name, { metadata }]) => [name, metadata] as const),
        };
      },
      stopContainers: ({ ids }) => {
        for (const id of ids)
          this.stop(id, ExitStatus.killedByMaster, 'Container killed by the ApplicationMaster.');
        return { succeeded: ids };
      },
      getContainerStatuses: ({ ids }) => {
        const { done, failed } = each(
          ids,
          (id) => id,
          (id) => this.statusOf(id),
        );
        return { statuses: done, failed };
      },
      signalToContainer: ({ id, signal }) => {
        this.find(id)?.container?.signal(signal);
        return {};
      },
    };
  }

  private find(id: string): Tracked | undefined {
    return this.applications.get(parseContainerId(id).application)?.containers.get(id);
  }

  private statusOf(id: string): ContainerStatus {
    const tracked = this.find(id);
    if (!tracked) throw yarnError(`Container ${id} is not handled by this NodeManager`);
    return tracked.exit ?? { id, state: 'RUNNING', diagnostics: '', exitCode: ExitStatus.invalid };
  }

  /** Repeating a start changes nothing. Whatever is wrong with the launch context shows as the container's exit. */
  private start({ token, context }: StartRequest): string {
    const { node, logs, log, advise, onChange } = this.options;
    const grant = ContainerTokenIdentifier.decode(token.identifier);
    const { id, user } = grant;
    if (!this.key || !isSignedWith(this.key, token) || grant.nodeId !== node.id) {
      throw yarnError(`The token of ${id} was not issued for ${node.id} by its ResourceManager`);
    }
    if (this.find(id)) return id;
    const applicationId = parseContainerId(id).application;
    const application = this.applications.get(applicationId) ?? {
      id: applicationId,
      user,
      containers: new Map<string, Tracked>(),
    };
    const tracked: Tracked = { grant, isStopping: false };
    this.applications.set(applicationId, application);
    application.containers.set(id, tracked);
    this.reported.set(id, tracked);

    const ended = ({ exitCode, diagnostics }: ContainerExit): void => {
      log.info(`${id} exited with ${exitCode}`);
      const advice = advise(diagnostics);
      tracked.exit = {
        id,
        state: 'COMPLETE',
        exitCode,
        diagnostics: advice ? `${diagnostics}\n${advice}` : diagnostics,
      };
      tracked.container = undefined;
      onChange();
    };
    try {
      tracked.container = this.launch(application, grant, context);
      log.info(`Starting ${id} for ${user}`);
      void tracked.container.exited.then(ended);
      logs.keep(application, id, tracked.container.exited);
    } catch (error) {
      ended({ exitCode: ExitStatus.invalid, diagnostics: messageOf(error) });
    }
    return id;
  }

  private launch(
    application: ApplicationRef,
    { id, user, resource }: ContainerTokenIdentifier,
    context: LaunchContext,
  ): Container {
    const { runtime, node, services, environment } = this.options;
    const applicationDirectory = runtime.applicationDirectory(application);
    const { workDirectory, logDirectory } = runtime.directoriesOf(application, id);
    for (const [name, data] of context.serviceData) {
      const service = services.get(name);
      if (!service) throw yarnError(`The auxService:${name} does not exist`);
      service.addApplication(application.id, data, applicationDirectory);
    }
    const { host, port } = parseAddress(node.id);
    const imposed = {
      CONTAINER_ID: id,
      NM_HOST: host,
      NM_PORT: String(port),
      NM_HTTP_PORT: String(parseAddress(node.httpAddress).port),
      TUSKER_NODE_NAME: node.name,
      LOCAL_DIRS: applicationDirectory,
      LOG_DIRS: logDirectory,
      USER: user,
      LOGNAME: user,
      PWD: workDirectory,
      HADOOP_TOKEN_FILE_LOCATION: join(workDirectory, TOKENS),
    };
    const variables = new Map(context.environment.filter(([name]) => !Object.hasOwn(imposed, name)));
    return runtime.launch({
      id,
      application,
      command: ['bash', SCRIPT],
      environment: { ...environment, HOME: workDirectory, HADOOP_USER_NAME: user, ...imposed },
      resources: new Map(context.resources),
      files: new Map<string, Buffer | string>([
        [SCRIPT, launchScript(variables, context.commands, logDirectory)],
        [TOKENS, encodeCredentials(decodeCredentials(context.tokens))],
      ]),
      memoryMb: resource.memoryMb,
      outputNames: ['prelaunch.out', 'prelaunch.err'],
    });
  }

  private stop(id: string, exitCode: number, reason: string): void {
    const tracked = this.reported.get(id);
    if (!tracked) return;
    tracked.isStopping = true;
    void tracked.container?.stop(exitCode, reason);
  }

  private finish(id: string): void {
    const { runtime, services, log } = this.options;
    const application = this.applications.get(id);
    if (!application) return;
    this.applications.delete(id);
    for (const service of services.values()) service.removeApplication(id);
    runtime
      .finishApplication(application)
      .catch((error: unknown) => log.warn(`Cannot clean up after ${id}`, error));
  }
}

/** The protocol reports a failure for each container, and not for the whole call. */
function each<Item, Result>(
  items: Iterable<Item>,
  idOf: (item: Item) => string,
  act: (item: Item) => Result,
): { done: Result[]; failed: ContainerFailure[] } {
  const done: Result[] = [];
  const failed: ContainerFailure[] = [];
  for (const item of items) {
    try {
      done.push(act(item));
    } catch (error) {
      if (!(error instanceof HadoopError)) throw error;
      failed.push({
        id: idOf(item),
        error: { className: error.className, message: error.message, trace: '' },
      });
    }
  }
  return { done, failed };
}
