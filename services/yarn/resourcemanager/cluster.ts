import type { Configuration } from '../../common/config/configuration.ts';
import { messageOf } from '../../common/errors.ts';
import type { Logger } from '../../common/logging.ts';
import { ExitStatus, type ContainerExit } from '../containers/container-spec.ts';
import {
  applicationId,
  applicationNotFound,
  attemptId,
  containerId,
  decodeCredentials,
  parseApplicationId,
  yarnError,
  type ContainerTokenIdentifier,
  type Submission,
} from '../protocol/index.ts';
import { Scheduler, schedulerPolicy, type Grant } from '../scheduler/index.ts';
import {
  launchExpiry,
  masterExpiry,
  maxActiveApplications,
  maxAttempts,
  maxCompletedApplications,
  nodeExpiry,
} from '../settings.ts';
import {
  currentAttempt,
  masterContainer,
  type Application,
  type ApplicationRecord,
  type ClusterNode,
  type Outcome,
  type PlacedContainer,
} from './application.ts';
import { MasterLink } from './master-link.ts';
import type { StateStore, StoredApplication } from './state-store.ts';

const MAX_DIAGNOSTICS = 64 * 1024;

export interface ClusterOptions {
  readonly conf: Configuration;
  readonly log: Logger;
  readonly store: StateStore;
  readonly wallTime: () => number;
}

/** The ResourceManager's synchronous core: the life of each application, attempt and container. */
export class Cluster {
  readonly scheduler: Scheduler;
  /** In the order of submission. */
  readonly applications = new Map<string, Application>();
  /** Those that have not ended, or still hold room. */
  readonly active = new Set<Application>();
  /** The running ones, by id. */
  readonly nodes = new Map<string, ClusterNode>();
  /** Those that have a master to start or a container to stop, and have yet to be woken for it. */
  readonly nodesToWake = new Set<ClusterNode>();
  /** Milliseconds that the daemon has been awake, so that its own pause expires nobody. */
  uptime = 0;
  private readonly retired = new Set<Application>();
  private applicationsIssued = 0;

  constructor(readonly options: ClusterOptions) {
    this.scheduler = new Scheduler(schedulerPolicy(options.conf));
    for (const stored of options.store.load()) this.recover(stored);
  }

  application(id: string): Application {
    const application = this.applications.get(id);
    if (!application) throw applicationNotFound(`Application with id '${id}' doesn't exist in RM.`);
    return application;
  }

  newApplicationId(): string {
    return applicationId(this.options.store.identity.timestamp, ++this.applicationsIssued);
  }

  /** A repeated submission changes nothing. */
  submit(submission: Submission, user: string): void {
    const { conf, store, log, wallTime } = this.options;
    const { id, name, type, tags, master } = submission;
    if (this.applications.get(id)?.record.user === user) return;
    // Unreadable tokens must fail this call, not the heartbeat that would launch the master.
    decodeCredentials(master.tokens);
    const resource = submission.masterRequests[0]?.resource ?? submission.resource;
    if (!resource) throw yarnError(`${id} does not say how large its ApplicationMaster is`);
    const refusal = this.refusalOf(submission);
    if (refusal) throw yarnError(`${id} is refused: ${refusal}`);
    const record: ApplicationRecord = {
      id,
      user,
      name,
      type,
      tags,
      queue: submission.queue.replace(/^root\./, '') || 'default',
      masterResource: this.scheduler.admit(resource),
      maxAttempts: submission.maxAttempts > 0 ? submission.maxAttempts : conf.get(maxAttempts),
      startTime: wallTime(),
      attempts: [{ startTime: wallTime() }],
      failures: 0,
      memorySeconds: 0,
      vcoreSeconds: 0,
    };
    this.scheduler.addApplication(record);
    store.add({ record, master });
    log.info(`Accepted ${id} from ${user}`);
    this.askForMaster(this.track({ record, master }));
  }

  /** The first outcome stands. An ApplicationMaster that unregistered is left some time to clean up. */
  end(application: Application, outcome: Outcome): void {
    const { record } = application;
    if (record.outcome) return;
    record.outcome = { ...outcome, diagnostics: outcome.diagnostics.slice(0, MAX_DIAGNOSTICS) };
    record.finishTime = this.options.wallTime();
    currentAttempt(application).finishTime ??= record.finishTime;
    application.masterContext = undefined;
    application.deadline = this.uptime + this.options.conf.get(masterExpiry);
    this.scheduler.removeApplication(record.id);
    const spared = outcome.state === 'FINISHED' ? masterContainer(application) : undefined;
    const verdict = {
      exitCode: ExitStatus.killedAfterApplicationEnded,
      diagnostics: 'Its application has ended.',
    };
    for (const container of application.containers.values())
      if (container !== spared) this.stop(container, verdict);
    this.options.store.update(record);
    this.options.log.info(`${record.id} ended: ${outcome.state}, ${outcome.finalStatus}`);
    this.retireIfIdle(application);
  }

  fail(application: Application, diagnostics: string): void {
    this.end(application, { state: 'FAILED', finalStatus: 'FAILED', diagnostics });
  }

  /** The ApplicationMaster is gone without having unregistered. */
  endAttempt(application: Application, { exitCode, diagnostics }: ContainerExit): void {
    const { record } = application;
    if (record.outcome) return;
    const attempt = currentAttempt(application);
    const name = attemptId(record.id, record.attempts.length);
    attempt.finishTime = this.options.wallTime();
    attempt.diagnostics = `AM Container for ${name} exited with exitCode: ${exitCode}\n${diagnostics}`.trim();
    this.options.log.warn(attempt.diagnostics);
    if (exitCode !== ExitStatus.aborted && ++record.failures >= record.maxAttempts) {
      const times = record.failures === 1 ? 'once' : `${record.failures} times`;
      return this.fail(application, `Application ${record.id} failed ${times} due to ${attempt.diagnostics}`);
    }
    record.attempts.push({ startTime: attempt.finishTime });
    application.link = new MasterLink();
    application.deadline = Infinity;
    this.scheduler.withdrawAsks(record.id);
    this.scheduler.avoidNodes(record.id, []);
    const verdict = { exitCode: ExitStatus.aborted, diagnostics: 'Its ApplicationMaster has failed.' };
    for (const container of application.containers.values()) this.stop(container, verdict);
    this.options.store.update(record);
    this.askForMaster(application);
  }

  /** A container that runs keeps its room until its node says that it has gone. */
  stop(container: PlacedContainer, verdict: ContainerExit): void {
    container.verdict ??= verdict;
    if (container.isLaunched) this.nodesToWake.add(container.node);
    else this.containerEnded(container, verdict);
  }

  containerEnded(container: PlacedContainer, exit: ContainerExit): void {
    const { application, node, grant, identifier } = container;
    const { record } = application;
    if (!node.containers.delete(identifier.id)) return;
    application.containers.delete(identifier.id);
    this.scheduler.release(grant);
    const seconds = (this.uptime - container.grantedAt) / 1000;
    record.memorySeconds += Math.round(grant.resource.memoryMb * seconds);
    record.vcoreSeconds += Math.round(grant.resource.vcores * seconds);
    if (record.outcome) this.retireIfIdle(application);
    else if (container.attempt < record.attempts.length) return;
    else if (grant.isMaster) this.endAttempt(application, exit);
    else application.link.tellEnd(identifier.id, exit);
  }

  /** Hands out all the room that can be handed out. */
  schedule(): void {
    const { conf, store, wallTime } = this.options;
    for (const grant of this.scheduler.schedule()) {
      const application = this.application(grant.applicationId);
      const { record, link } = application;
      const { epoch } = store.identity;
      const id = containerId({
        application: record.id,
        attempt: record.attempts.length,
        epoch,
        sequence: link.nextSequence(),
      });
      const container = this.place(application, grant, { ...grant, id, user: record.user });
      if (grant.isMaster) {
        currentAttempt(application).master = {
          containerId: id,
          nodeId: grant.nodeId,
          httpAddress: container.node.identity.httpAddress,
        };
        this.nodesToWake.add(container.node);
        record.launchTime ??= wallTime();
        application.deadline = this.uptime + conf.get(launchExpiry);
        store.update(record);
      } else {
        link.granted.set(id, container);
      }
    }
  }

  place(application: Application, grant: Grant, identifier: ContainerTokenIdentifier): PlacedContainer {
    const node = this.nodes.get(grant.nodeId);
    if (!node) throw new Error(`Node ${grant.nodeId} is not running`);
    const attempt = application.record.attempts.length;
    const container = {
      identifier,
      grant,
      application,
      attempt,
      node,
      grantedAt: this.uptime,
      isLaunched: false,
    };
    application.containers.set(identifier.id, container);
    node.containers.set(identifier.id, container);
    return container;
  }

  /** Gives up on ApplicationMasters that are silent, and on containers that nobody started. */
  expire(): void {
    const unusedSince = this.uptime - this.options.conf.get(launchExpiry);
    for (const application of this.active) {
      if (application.deadline <= this.uptime) {
        const master = masterContainer(application);
        const silence = {
          exitCode: ExitStatus.killedByResourceManager,
          diagnostics: 'The ApplicationMaster timed out.',
        };
        this.endAttempt(
          application,
          master ? silence : { exitCode: ExitStatus.aborted, diagnostics: 'Its node did not come back.' },
        );
        if (master) this.stop(master, silence);
      }
      for (const container of application.containers.values()) {
        if (!container.isLaunched && container.grantedAt <= unusedSince) {
          this.stop(container, {
            exitCode: ExitStatus.aborted,
            diagnostics: 'Container expired since it was unused.',
          });
        }
      }
    }
  }

  /** Call it after `schedule`. */
  breakDeadlock(): void {
    const victim = this.scheduler.breakDeadlock();
    if (!victim) return;
    const diagnostics = 'It made way, since the ApplicationMasters left no room for any of their tasks.';
    this.endAttempt(this.application(victim.applicationId), { exitCode: ExitStatus.aborted, diagnostics });
  }

  private refusalOf({ id, isUnmanaged }: Submission): string | undefined {
    const { conf, store } = this.options;
    const { clusterTimestamp, sequence } = parseApplicationId(id);
    const order = clusterTimestamp - store.identity.timestamp || sequence - this.applicationsIssued;
    if (order > 0 || this.applications.has(id)) return 'its id was not issued for it';
    if (isUnmanaged) return 'Tusker does not support unmanaged ApplicationMasters';
    const limit = conf.get(maxActiveApplications);
    return this.active.size >= limit
      ? `${limit} applications are active (${maxActiveApplications.key})`
      : undefined;
  }

  private track({ record, master }: StoredApplication): Application {
    const application = {
      record,
      masterContext: master,
      link: new MasterLink(),
      containers: new Map(),
      deadline: Infinity,
    };
    this.applications.set(record.id, application);
    this.active.add(application);
    return application;
  }

  private recover(stored: StoredApplication): void {
    const application = this.track(stored);
    if (stored.record.outcome) return this.retireIfIdle(application);
    try {
      this.scheduler.addApplication(stored.record);
    } catch (error) {
      return this.fail(application, messageOf(error));
    }
    if (!currentAttempt(application).master) return this.askForMaster(application);
    // A running attempt carries on, once its node has reported it.
    application.deadline = this.options.conf.get(nodeExpiry);
    // Container 1 is taken for the master, as by `yarn logs -am`, so no task may have that number.
    application.link.nextSequence();
  }

  private askForMaster(application: Application): void {
    const { id, masterResource } = application.record;
    try {
      this.scheduler.ask(id, { priority: 0, resource: masterResource, count: 1, isMaster: true });
    } catch (error) {
      this.fail(application, messageOf(error));
    }
  }

  private retireIfIdle(application: Application): void {
    if (application.containers.size > 0 || !this.active.delete(application)) return;
    this.retired.add(application);
    application.link = new MasterLink();
    for (const oldest of this.retired) {
      if (this.retired.size <= this.options.conf.get(maxCompletedApplications)) break;
      this.retired.delete(oldest);
      this.applications.delete(oldest.record.id);
      this.options.store.remove(oldest.record.id);
    }
  }
}
