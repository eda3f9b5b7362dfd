/** Reads the `.jhist` file that Hadoop's own ApplicationMaster writes: a format line, a schema line, then events. */
import avro, { type Schema } from 'avsc';
import { ioError } from '../../common/errors.ts';
import type { CompletionEvent, Counters, JobReport, TaskReport } from '../protocol/history-protocol.ts';

export interface EndedAttempt {
  readonly id: string;
  readonly state: 'SUCCEEDED' | 'FAILED' | 'KILLED';
  readonly host: string;
  readonly container: string;
  readonly isLocal: boolean;
  readonly isSpeculative: boolean;
  readonly startedAt: number;
  readonly finishedAt: number;
}

export interface JobHistory {
  readonly report: JobReport;
  readonly counters?: Counters;
  readonly tasks: readonly TaskReport[];
  readonly completions: readonly CompletionEvent[];
  /** Those that were launched. */
  readonly attempts: readonly EndedAttempt[];
  readonly errorsByAttempt: ReadonlyMap<string, string>;
}

interface EventCounters {
  readonly groups: {
    name: string;
    displayName: string;
    counts: { name: string; displayName: string; value: bigint }[];
  }[];
}

/** The fields in use, of every kind of event. Each kind has its own few. */
interface EventFields {
  readonly jobName: string;
  readonly userName: string;
  readonly jobConfPath: string;
  readonly submitTime: bigint;
  readonly launchTime: bigint;
  readonly startTime: bigint;
  readonly finishTime: bigint;
  readonly totalMaps: number;
  readonly totalReduces: number;
  readonly uberized: boolean;
  readonly diagnostics: string | null;
  readonly totalCounters: EventCounters;
  readonly counters: EventCounters | null;
  readonly taskid: string;
  readonly status: string;
  readonly attemptId: string;
  readonly successfulAttemptId: string | null;
  readonly hostname: string;
  readonly port: number;
  readonly error: string;
  readonly containerId: string;
  readonly locality: string | null;
  /** Hadoop's spelling. */
  readonly avataar: string | null;
}

interface Event {
  readonly type: string;
  readonly event: Record<string, EventFields>;
}

/** A counter may use all 64 bits. */
const long = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: (value: bigint) => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'bigint',
  compare: (a: bigint, b: bigint) => Math.sign(Number(a - b)),
});

function* eventsIn(file: Buffer): Generator<Event> {
  const formatEnd = file.indexOf('\n');
  const schemaEnd = file.indexOf('\n', formatEnd + 1);
  const format = file.toString('utf8', 0, formatEnd);
  if (format !== 'Avro-Binary' && format !== 'Avro-Json') throw ioError('It is not a job history file');
  const type = avro.Type.forSchema(JSON.parse(file.toString('utf8', formatEnd, schemaEnd)) as Schema, {
    registry: { long },
  });
  if (format === 'Avro-Json') {
    for (const line of file.toString('utf8', schemaEnd).split('\n'))
      if (line.trim()) yield type.fromString(line) as Event;
    return;
  }
  for (let position = schemaEnd + 1; position < file.length;) {
    const decoded = type.decode(file, position);
    if (decoded.offset < 0) throw ioError('It ends in the middle of an event');
    yield decoded.value as Event;
    position = decoded.offset;
  }
}

function toCounters(counters: EventCounters | null): Counters {
  const groups = (counters?.groups ?? []).map(({ name, displayName, counts }) => {
    const group = { name, displayName, counters: counts.map((counter) => [counter.name, counter] as const) };
    return [name, group] as const;
  });
  return { groups };
}

const JOB_ENDINGS: Readonly<Record<string, JobReport['state']>> = {
  JOB_FINISHED: 'SUCCEEDED',
  JOB_FAILED: 'FAILED',
  JOB_KILLED: 'KILLED',
  JOB_ERROR: 'ERROR',
};

function endedAttempt(start: EventFields, end: EventFields, state: EndedAttempt['state']): EndedAttempt {
  return {
    id: end.attemptId,
    state,
    host: end.hostname,
    container: start.containerId,
    isLocal: start.locality === 'NODE_LOCAL',
    isSpeculative: start.avataar === 'SPECULATIVE',
    startedAt: Number(start.startTime),
    finishedAt: Number(end.finishTime),
  };
}

export function parseHistory(id: string, file: Buffer): JobHistory {
  const job: Partial<EventFields> = {};
  const taskStarts = new Map<string, number>();
  const tasks = new Map<string, TaskReport>();
  const completions: CompletionEvent[] = [];
  const attemptStarts = new Map<string, EventFields>();
  const attempts = new Map<string, EndedAttempt>();
  const errorsByAttempt = new Map<string, string>();
  let state: JobReport['state'] | undefined;

  for (const { type, event } of eventsIn(file)) {
    const [fields] = Object.values(event);
    const { taskid, attemptId, error } = fields;
    const [, attemptEnding] = /_ATTEMPT_(FINISHED|FAILED|KILLED)$/.exec(type) ?? [];
    if (type.startsWith('JOB_')) {
      Object.assign(job, fields);
      state = JOB_ENDINGS[type] ?? state;
    } else if (type === 'TASK_STARTED') {
      taskStarts.set(taskid, Number(fields.startTime));
    } else if (type === 'TASK_FINISHED' || type === 'TASK_FAILED') {
      tasks.set(taskid, {
        id: taskid,
        state: fields.status as TaskReport['state'],
        progress: 1,
        startTime: taskStarts.get(taskid),
        finishTime: Number(fields.finishTime),
        counters: toCounters(fields.counters),
        successfulAttempt: fields.successfulAttemptId ?? undefined,
        diagnostics: error ? [error] : [],
      });
    } else if (type.endsWith('_ATTEMPT_STARTED')) {
      attemptStarts.set(attemptId, fields);
    } else if (attemptEnding) {
      const status = attemptEnding === 'FINISHED' ? 'SUCCEEDED' : (attemptEnding as 'FAILED' | 'KILLED');
      completions.push({
        attemptId,
        status,
        serverAddress: `${fields.hostname}:${fields.port}`,
        eventId: completions.length,
      });
      const start = attemptStarts.get(attemptId);
      if (start) attempts.set(attemptId, endedAttempt(start, fields, status));
      if (error) errorsByAttempt.set(attemptId, error);
    }
  }
  if (!state) throw ioError('It does not say how the job ended');

  const progressOf = (kind: string, total = 0): number =>
    total > 0
      ? [...tasks.values()].filter((task) => task.id.includes(kind) && task.state === 'SUCCEEDED').length /
        total
      : 1;
  const report: JobReport = {
    id,
    state,
    name: job.jobName,
    user: job.userName,
    jobFile: job.jobConfPath,
    isUber: job.uberized,
    diagnostics: job.diagnostics ?? '',
    mapProgress: progressOf('_m_', job.totalMaps),
    reduceProgress: progressOf('_r_', job.totalReduces),
    submitTime: Number(job.submitTime ?? 0),
    startTime: Number(job.launchTime ?? 0),
    finishTime: Number(job.finishTime ?? 0),
    priority: 0,
  };
  // A job that did not succeed has no totals on record, so a client shows none.
  return {
    report,
    counters: job.totalCounters && toCounters(job.totalCounters),
    tasks: [...tasks.values()],
    completions,
    attempts: [...attempts.values()],
    errorsByAttempt,
  };
}
