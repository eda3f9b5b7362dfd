import { Configuration } from '../../../common/config/configuration.ts';
import { Coordinator } from '../coordinator.ts';
import { policyOf } from '../settings.ts';

export const statusOf = (progress, counters = {}, phase = 'map') => ({
  phase,
  progress,
  status: '',
  counters,
});

/** Drives a coordinator by short names: `m2_1` is the second attempt at map 2. */
export class Scene {
  now = 0;
  stopped = [];
  slots = 0;

  constructor({ maps, reduces = 1, nodes = 2, settings = {}, run = 1 }) {
    const splits = maps.map((split) => ({ length: 100, hosts: [], ...split }));
    const policy = policyOf(new Configuration(settings));
    this.coordinator = new Coordinator({ id: 'job_1_0001', splits, reduces }, policy, run, 0);
    this.step({ type: 'clusterResized', nodes });
  }

  step(event) {
    this.stopped.push(...this.coordinator.step(event, this.now).map(({ id }) => shortName(id)));
  }

  offer(host) {
    const attempt = this.coordinator.offer({ id: `slot${++this.slots}`, node: { id: host, host } }, this.now);
    return attempt && shortName(attempt.id);
  }

  tell(name, type, fields = {}) {
    this.step({ type, attemptId: fullName(name), ...fields });
  }

  succeed(name, counters = {}) {
    this.tell(name, 'succeeded', { status: statusOf(1, counters), shuffle: { host: 'h', port: 1 } });
  }

  fail(name, isHopeless = false) {
    this.tell(name, 'failed', { reason: 'boom', isHopeless });
  }

  wait(seconds, eachSecond = () => {}) {
    for (let i = 0; i < seconds; i++) {
      this.now += 1000;
      eachSecond();
      this.step({ type: 'tick' });
    }
  }

  attempt(name) {
    return this.coordinator.attempts.get(fullName(name));
  }

  get demand() {
    return this.coordinator.demand();
  }
}

export function fullName(name) {
  const [, kind, task, number] = /^([mr])(\d+)_(\d+)$/.exec(name);
  return `attempt_1_0001_${kind}_${task.padStart(6, '0')}_${number}`;
}

function shortName(id) {
  const [, , , kind, task, number] = id.split('_');
  return `${kind}${Number(task)}_${number}`;
}
