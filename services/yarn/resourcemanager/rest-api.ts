import type { RequestListener } from 'node:http';
import express, { type NextFunction, type Request, type Response } from 'express';
import { errorKind, HadoopError, illegalArgument } from '../../common/errors.ts';
import {
  APPLICATION_STATES,
  applicationNotFound,
  NODE_STATES,
  parseApplicationId,
} from '../protocol/index.ts';
import type { Application } from './application.ts';
import type { Reports } from './reports.ts';
import {
  applicationJson,
  attemptsJson,
  infoJson,
  metricsJson,
  nodeJson,
  schedulerJson,
} from './rest-views.ts';

const notFound = errorKind('org.apache.hadoop.yarn.webapp.NotFoundException');

function listIn(request: Request, name: string): string[] {
  const values = [request.query[name]].flat().filter((value) => typeof value === 'string');
  return values
    .flatMap((value) => value.split(','))
    .map((item) => item.trim())
    .filter(Boolean);
}

function choicesIn<Choice extends string>(
  request: Request,
  name: string,
  choices: readonly Choice[],
): Choice[] {
  return listIn(request, name).map((word) => {
    const choice = choices.find((each) => each === word.toUpperCase());
    if (!choice)
      throw illegalArgument(`Invalid ${name} "${word}": it should be one of ${choices.join(', ')}`);
    return choice;
  });
}

function numberIn(request: Request, name: string): number | undefined {
  const [text] = listIn(request, name);
  if (text !== undefined && !/^\d+$/.test(text))
    throw illegalArgument(`${name} must be a whole number, not "${text}"`);
  return text === undefined ? undefined : Number(text);
}

/** The read side of `/ws/v1/cluster`, in JSON. */
export function restApi(reports: Reports): RequestListener {
  const { cluster } = reports;
  const api = express.Router();
  const serve = (
    path: string | string[],
    answer: (request: Request<Record<string, string>>) => object,
  ): void => {
    api.get(
      path,
      (request: Request<Record<string, string>>, response) => void response.json(answer(request)),
    );
  };
  const applicationIn = (request: Request<Record<string, string>>): Application => {
    parseApplicationId(request.params.id);
    return cluster.application(request.params.id);
  };

  serve(['/', '/info'], () => ({ clusterInfo: infoJson(reports) }));
  serve('/metrics', () => ({ clusterMetrics: metricsJson(reports) }));
  serve('/scheduler', () => ({ scheduler: { schedulerInfo: schedulerJson(reports) } }));
  serve('/apps', (request) => {
    const finalStatuses = choicesIn(request, 'finalStatus', [
      'UNDEFINED',
      'SUCCEEDED',
      'FAILED',
      'KILLED',
      'ENDED',
    ]);
    const found = reports
      .applications({
        states: ['state', 'states'].flatMap((name) => choicesIn(request, name, APPLICATION_STATES)),
        users: listIn(request, 'user'),
        queues: listIn(request, 'queue'),
        types: listIn(request, 'applicationTypes'),
        tags: listIn(request, 'applicationTags'),
        name: typeof request.query.name === 'string' ? request.query.name : undefined,
        startedFrom: numberIn(request, 'startedTimeBegin'),
        startedUntil: numberIn(request, 'startedTimeEnd'),
        finishedFrom: numberIn(request, 'finishedTimeBegin'),
        finishedUntil: numberIn(request, 'finishedTimeEnd'),
      })
      .filter(({ finalStatus }) => finalStatuses.length === 0 || finalStatuses.includes(finalStatus))
      .slice(0, numberIn(request, 'limit'));
    return { apps: { app: found.map(({ id }) => applicationJson(reports, cluster.application(id))) } };
  });
  serve('/apps/:id', (request) => ({ app: applicationJson(reports, applicationIn(request)) }));
  serve('/apps/:id/state', (request) => ({ state: reports.application(applicationIn(request)).state }));
  serve('/apps/:id/queue', (request) => ({ queue: applicationIn(request).record.queue }));
  serve('/apps/:id/appattempts', (request) => ({
    appAttempts: { appAttempt: attemptsJson(applicationIn(request)) },
  }));
  serve('/nodes', (request) => ({
    nodes: { node: reports.nodes(choicesIn(request, 'states', NODE_STATES)).map(nodeJson) },
  }));
  serve('/nodes/:id', ({ params }) => {
    const node = reports.nodes().find(({ id }) => id === params.id);
    if (!node) throw notFound(`nodeId, ${params.id}, is not found`);
    return { node: nodeJson(node) };
  });

  return express()
    .disable('x-powered-by')
    .use('/ws/v1/cluster', api)
    .use(({ method, path }) => {
      throw notFound(`${method} ${path} is not served. This port has the read side of /ws/v1/cluster.`);
    })
    .use(sendError);
}

function sendError(error: Error, _request: Request, response: Response, next: NextFunction): void {
  if (!(error instanceof HadoopError || error instanceof URIError)) return next(error);
  const isMissing = notFound.is(error) || applicationNotFound.is(error);
  const exception = isMissing ? 'NotFoundException' : 'BadRequestException';
  const javaClassName = `org.apache.hadoop.yarn.webapp.${exception}`;
  response
    .status(isMissing ? 404 : 400)
    .json({ RemoteException: { exception, javaClassName, message: error.message } });
}
