import type { RequestListener } from 'node:http';
import { statusPage, type Status } from '../../common/http/status-page.ts';
import { lazyHandler } from '../../common/http/web-server.ts';
import { describeResource } from '../scheduler/index.ts';
import type { Reports } from './reports.ts';

const SHOWN_APPLICATIONS = 100;

function statusOf(reports: Reports): Status {
  const { capacity, used } = reports.cluster.scheduler.usage();
  return {
    title: 'ResourceManager',
    facts: { Capacity: describeResource(capacity), 'In use': describeResource(used) },
    tables: {
      Applications: reports.applications({ limit: SHOWN_APPLICATIONS }).map((report) => ({
        Id: report.id,
        Name: report.name,
        User: report.user,
        Queue: report.queue,
        State: report.state,
        'Final status': report.finalStatus,
        Progress: `${Math.round(report.progress * 100)}%`,
        Diagnostics: report.diagnostics.split('\n')[0],
      })),
      Nodes: reports.nodes().map((node) => ({
        Name: node.name ?? '',
        Id: node.id,
        State: node.state,
        Containers: node.containers,
        'In use': describeResource(node.used),
        Capacity: describeResource(node.capacity),
      })),
    },
  };
}

export function resourceManagerWeb(reports: Reports): RequestListener {
  const api = lazyHandler(async () => (await import('./rest-api.ts')).restApi(reports));
  const page = statusPage(() => statusOf(reports));
  return (request, response) => {
    if (request.url?.startsWith('/ws/')) api(request, response);
    else if (/^\/(cluster|proxy)\b/.test(request.url ?? '')) response.writeHead(302, { Location: '/' }).end();
    else page(request, response);
  };
}
