/** What a stock MapReduce client asks of a Java job's ApplicationMaster, and of the history server once that has gone. */
import { illegalArgument } from '../../common/errors.ts';
import {
  bigint64,
  bool,
  Empty,
  enumeration,
  float,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  type InputOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { ApplicationId, applicationOf, jobOf, parseApplicationId } from './ids.ts';
import { entryOf, mapped } from './mapped.ts';
import { Priority } from './records.ts';

const JobId = mapped(
  message('JobId', { application: required(1, ApplicationId), sequence: optional(2, int32, 0) }),
  ({ application }) => jobOf(application),
  (id) => ({ application: applicationOf(id), sequence: parseApplicationId(applicationOf(id)).sequence }),
);

const TaskType = enumeration({ m: 1, r: 2 });

const TaskId = mapped(
  message('TaskId', { job: required(1, JobId), type: required(2, TaskType), index: optional(3, int32, 0) }),
  ({ job, type, index }) => `${job.replace('job', 'task')}_${type}_${String(index).padStart(6, '0')}`,
  (id) => {
    const [, , , type, index] = id.split('_');
    if (type !== 'm' && type !== 'r') throw illegalArgument(`"${id}" is not a task id`);
    return { job: jobOf(id), type, index: Number(index) } as const;
  },
);

const TaskAttemptId = mapped(
  message('TaskAttemptId', { task: required(1, TaskId), attempt: optional(2, int32, 0) }),
  ({ task, attempt }) => `${task.replace('task', 'attempt')}_${attempt}`,
  (id) => ({ task: id.replace(/^attempt(.*)_\d+$/, 'task$1'), attempt: Number(id.split('_').at(-1)) }),
);

const Counter = message('Counter', {
  name: required(1, string),
  displayName: required(2, string),
  value: required(3, bigint64),
});
const CounterGroup = message('CounterGroup', {
  name: required(1, string),
  displayName: required(2, string),
  counters: repeated(3, entryOf(Counter)),
});
const Counters = message('Counters', { groups: repeated(1, entryOf(CounterGroup)) });
export type Counters = InputOf<typeof Counters>;

const JobReport = message('JobReport', {
  id: required(1, JobId),
  state: required(
    2,
    enumeration({ NEW: 1, INITED: 2, RUNNING: 3, SUCCEEDED: 4, FAILED: 5, KILLED: 6, ERROR: 7 }),
  ),
  mapProgress: optional(3, float),
  reduceProgress: optional(4, float),
  startTime: optional(7, int64),
  finishTime: optional(8, int64),
  user: optional(9, string),
  name: optional(10, string),
  trackingUrl: optional(11, string),
  diagnostics: optional(12, string),
  jobFile: optional(13, string),
  submitTime: optional(15, int64),
  isUber: optional(16, bool),
  priority: optional(17, Priority),
  historyFile: optional(18, string),
});
export type JobReport = InputOf<typeof JobReport>;

const TaskReport = message('TaskReport', {
  id: required(1, TaskId),
  state: required(2, enumeration({ NEW: 1, SCHEDULED: 2, RUNNING: 3, SUCCEEDED: 4, FAILED: 5, KILLED: 6 })),
  progress: optional(3, float),
  startTime: optional(4, int64),
  finishTime: optional(5, int64),
  counters: optional(6, Counters),
  successfulAttempt: optional(8, TaskAttemptId),
  diagnostics: repeated(9, string),
});
export type TaskReport = InputOf<typeof TaskReport>;

const CompletionEvent = message('TaskAttemptCompletionEvent', {
  attemptId: required(1, TaskAttemptId),
  status: required(2, enumeration({ FAILED: 1, KILLED: 2, SUCCEEDED: 3 })),
  serverAddress: required(3, string),
  eventId: required(5, int32),
});
export type CompletionEvent = InputOf<typeof CompletionEvent>;

const JobRequest = message('JobRequest', { id: required(1, JobId) });

export const HistoryProtocol = defineProtocol('org.apache.hadoop.mapreduce.v2.api.HSClientProtocolPB', 1, {
  getJobReport: method(JobRequest, message('GetJobReportResponse', { report: optional(1, JobReport) })),
  getCounters: method(JobRequest, message('GetCountersResponse', { counters: optional(1, Counters) })),
  getTaskAttemptCompletionEvents: method(
    message('GetTaskAttemptCompletionEventsRequest', {
      id: required(1, JobId),
      from: optional(2, int32, 0),
      count: optional(3, int32, 0),
    }),
    message('GetTaskAttemptCompletionEventsResponse', { events: repeated(1, CompletionEvent) }),
  ),
  getTaskReports: method(
    message('GetTaskReportsRequest', { id: required(1, JobId), type: required(2, TaskType) }),
    message('GetTaskReportsResponse', { reports: repeated(1, TaskReport) }),
  ),
  getDiagnostics: method(
    message('GetDiagnosticsRequest', { attemptId: required(1, TaskAttemptId) }),
    message('GetDiagnosticsResponse', { diagnostics: repeated(1, string) }),
  ),
});

export const JavaMasterProtocol = defineProtocol('org.apache.hadoop.mapreduce.v2.api.MRClientProtocolPB', 1, {
  ...HistoryProtocol.methods,
  killJob: method(JobRequest, Empty),
});
