/** Ids are held as the text that people see, and are taken apart only on the wire. */
import { illegalArgument } from '../../common/errors.ts';
import { int32, int64, message, optional, required } from '../../common/protobuf/index.ts';
import { mapped } from './mapped.ts';

/** A container's number holds, above its low 40 bits, how often the ResourceManager had restarted. */
const EPOCH_UNIT = 2 ** 40;

const padded = (value: number, width: number): string => String(value).padStart(width, '0');

function numbersOf(id: string, pattern: RegExp, what: string): number[] {
  const match = pattern.exec(id);
  if (!match) throw illegalArgument(`"${id}" is not ${what}`);
  return match.slice(1).map((digits) => Number(digits ?? 0));
}

export function applicationId(clusterTimestamp: number, sequence: number): string {
  return `application_${clusterTimestamp}_${padded(sequence, 4)}`;
}

export function parseApplicationId(id: string): { clusterTimestamp: number; sequence: number } {
  const what = 'an application id, such as application_1700000000000_0001';
  const [clusterTimestamp, sequence] = numbersOf(id, /^application_(\d+)_(\d+)$/, what);
  return { clusterTimestamp, sequence };
}

/** These take the id of an application, a job, a task or a task's attempt. */
export const applicationOf = (id: string): string => `application_${id.split('_').slice(1, 3).join('_')}`;
export const jobOf = (id: string): string => applicationOf(id).replace('application', 'job');

export function attemptId(application: string, attempt: number): string {
  return `${application.replace('application', 'appattempt')}_${padded(attempt, 6)}`;
}

export function parseAttemptId(id: string): { application: string; attempt: number } {
  const [timestamp, sequence, attempt] = numbersOf(id, /^appattempt_(\d+)_(\d+)_(\d+)$/, 'an attempt id');
  return { application: applicationId(timestamp, sequence), attempt };
}

export interface ContainerIdParts {
  readonly application: string;
  readonly attempt: number;
  readonly epoch: number;
  readonly sequence: number;
}

export function containerId({ application, attempt, epoch, sequence }: ContainerIdParts): string {
  const prefix = epoch > 0 ? `container_e${padded(epoch, 2)}` : 'container';
  return `${application.replace('application', prefix)}_${padded(attempt, 2)}_${padded(sequence, 6)}`;
}

export function parseContainerId(id: string): ContainerIdParts {
  const pattern = /^container_(?:e(\d+)_)?(\d+)_(\d+)_(\d+)_(\d+)$/;
  const [epoch, timestamp, application, attempt, sequence] = numbersOf(id, pattern, 'a container id');
  return { application: applicationId(timestamp, application), attempt, epoch, sequence };
}

export const ApplicationId = mapped(
  message('ApplicationId', { sequence: optional(1, int32, 0), clusterTimestamp: optional(2, int64, 0) }),
  ({ clusterTimestamp, sequence }) => applicationId(clusterTimestamp, sequence),
  parseApplicationId,
);

export const AttemptId = mapped(
  message('ApplicationAttemptId', {
    application: required(1, ApplicationId),
    attempt: optional(2, int32, 0),
  }),
  ({ application, attempt }) => attemptId(application, attempt),
  parseAttemptId,
);

export const ContainerId = mapped(
  message('ContainerId', { attempt: required(2, AttemptId), number: optional(3, int64, 0) }),
  ({ attempt, number }) =>
    containerId({
      ...parseAttemptId(attempt),
      epoch: Math.floor(number / EPOCH_UNIT),
      sequence: number % EPOCH_UNIT,
    }),
  (id) => {
    const { application, attempt, epoch, sequence } = parseContainerId(id);
    return { attempt: attemptId(application, attempt), number: epoch * EPOCH_UNIT + sequence };
  },
);
