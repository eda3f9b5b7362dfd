/** The JSON of the REST API, under Hadoop's field names. */
import { attemptId, type ApplicationState, type NodeReport } from '../protocol/index.ts';
import { minus } from '../scheduler/index.ts';
import { currentAttempt, type Application, type AttemptRecord } from './application.ts';
import { stateOf, type Reports } from './reports.ts';

const logsLink = (master: AttemptRecord['master'], user: string): string =>
  master
    ? `http://${master.httpAddress}/node/containerlogs/${master.containerId}/${encodeURIComponent(user)}`
    : '';

export function infoJson({ cluster }: Reports): object {
  const { timestamp } = cluster.options.store.identity;
  return { id: timestamp, startedOn: timestamp, state: 'STARTED', haState: 'ACTIVE' };
}

export function metricsJson(reports: Reports): Record<string, number> {
  const { capacity, used } = reports.cluster.scheduler.usage();
  const free = minus(capacity, used);
  const states = [...reports.cluster.applications.values()].map(stateOf);
  const applications = (state: ApplicationState): number => states.filter((each) => each === state).length;
  const running = reports.nodes(['RUNNING']);
  return {
    appsSubmitted: states.length,
    appsCompleted: applications('FINISHED'),
    appsPending: applications('ACCEPTED'),
    appsRunning: applications('RUNNING'),
    appsFailed: applications('FAILED'),
    appsKilled: applications('KILLED'),
    totalMB: capacity.memoryMb,
    allocatedMB: used.memoryMb,
    availableMB: free.memoryMb,
    reservedMB: 0,
    totalVirtualCores: capacity.vcores,
    allocatedVirtualCores: used.vcores,
    availableVirtualCores: free.vcores,
    reservedVirtualCores: 0,
    containersAllocated: running.reduce((sum, { containers }) => sum + containers, 0),
    containersReserved: 0,
    totalNodes: reports.nodes().length,
    activeNodes: running.length,
    lostNodes: reports.nodes(['LOST']).length,
    shutdownNodes: reports.nodes(['SHUTDOWN']).length,
    unhealthyNodes: 0,
    decommissionedNodes: 0,
    rebootedNodes: 0,
  };
}

export function schedulerJson(reports: Reports): object {
  const root = reports.rootQueue();
  const [own, ...children] = [root, ...root.children].map((queue) => ({
    queueName: queue.name,
    queuePath: queue.path,
    state: queue.state,
    capacity: queue.capacity * 100,
    maxCapacity: queue.maximumCapacity * 100,
    usedCapacity: queue.currentCapacity * 100,
    numApplications: reports.applications({
      queues: queue === root ? [] : [queue.name],
      states: ['ACCEPTED', 'RUNNING'],
    }).length,
  }));
  return { type: 'capacityScheduler', ...own, queues: { queue: children } };
}

export function applicationJson(reports: Reports, application: Application): object {
  const report = reports.application(application);
  const { id, user, name, queue, state, finalStatus, diagnostics, trackingUrl, priority, launchTime, usage } =
    report;
  const { options } = reports.cluster;
  const { master } = currentAttempt(application);
  return {
    id,
    user,
    name,
    queue,
    state,
    finalStatus,
    diagnostics,
    trackingUrl,
    priority,
    launchTime,
    progress: report.progress * 100,
    clusterId: options.store.identity.timestamp,
    applicationType: report.type,
    applicationTags: report.tags.join(','),
    startedTime: report.startTime,
    finishedTime: report.finishTime,
    elapsedTime: (report.finishTime || options.wallTime()) - report.startTime,
    amContainerLogs: logsLink(master, user),
    amHostHttpAddress: master?.httpAddress,
    allocatedMB: usage?.used.memoryMb,
    allocatedVCores: usage?.used.vcores,
    runningContainers: usage?.containers,
    memorySeconds: usage?.memorySeconds,
    vcoreSeconds: usage?.vcoreSeconds,
  };
}

export function attemptsJson({ record }: Application): object[] {
  return record.attempts.map(({ startTime, finishTime = 0, master, diagnostics = '' }, index) => ({
    id: index + 1,
    appAttemptId: attemptId(record.id, index + 1),
    startTime,
    finishedTime: finishTime,
    containerId: master?.containerId ?? '',
    nodeId: master?.nodeId ?? '',
    nodeHttpAddress: master?.httpAddress ?? '',
    logsLink: logsLink(master, record.user),
    diagnosticsInfo: diagnostics,
  }));
}

export function nodeJson({
  id,
  name,
  rack,
  state,
  httpAddress,
  lastHeardAt,
  healthReport,
  containers,
  used,
  capacity,
}: NodeReport): object {
  const free = minus(capacity, used);
  return {
    id,
    rack,
    state,
    healthReport,
    nodeHostName: name,
    nodeHTTPAddress: httpAddress,
    lastHealthUpdate: lastHeardAt,
    numContainers: containers,
    usedMemoryMB: used.memoryMb,
    availMemoryMB: free.memoryMb,
    usedVirtualCores: used.vcores,
    availableVirtualCores: free.vcores,
  };
}
