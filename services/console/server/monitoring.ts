/** A daemon's beans for machines: as Hadoop's `/jmx`, and as Prometheus's `/metrics`. */
import { getHeapStatistics } from 'node:v8';
import { Router } from 'express';
import { Gauge, Registry } from 'prom-client';
import type { Beans, ReadBeans } from '../../common/http/daemon-web.ts';

const MEGABYTE = 2 ** 20;

type Bean = { readonly name: string } & Beans[string];

/** Every Hadoop daemon has this bean, and dashboards expect it. The heap here is V8's. */
function withProcessBean(beans: Beans): Beans {
  const [service] = Object.keys(beans).map((name) => name.split(',')[0]);
  const heap = getHeapStatistics();
  const { user, system } = process.cpuUsage();
  const own = {
    MemHeapUsedM: heap.used_heap_size / MEGABYTE,
    MemHeapCommittedM: heap.total_heap_size / MEGABYTE,
    MemHeapMaxM: heap.heap_size_limit / MEGABYTE,
    MemResidentM: process.memoryUsage.rss() / MEGABYTE,
    CpuTimeMillis: Math.round((user + system) / 1000),
    UptimeMillis: Math.round(process.uptime() * 1000),
  };
  return service ? { ...beans, [`${service},name=JvmMetrics`]: own } : beans;
}

/** Whether the whole of `text` fits a pattern in which `*` stands for any run of characters. */
function fits(pattern: string, text: string): boolean {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

/** JMX's rule: properties come in any order, and a lone `*` among them allows others. */
export function matchesQuery(query: string, name: string): boolean {
  const [[wantedDomain, wantedList = ''], [domain, list]] = [query.split(':'), name.split(':')];
  const wanted = wantedList.split(',');
  const properties = list.split(',');
  return (
    fits(wantedDomain, domain) &&
    wanted.every((pattern) => properties.some((property) => fits(pattern, property))) &&
    (wanted.includes('*') || wanted.length === properties.length)
  );
}

/** As Hadoop's own Prometheus sink names them: FSNamesystem's CapacityTotal is `fs_namesystem_capacity_total`. */
function metricName(bean: string, attribute: string): string {
  const words = `${/\bname=(\w+)/.exec(bean)?.[1]}_${attribute}`;
  return words.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase();
}

export function monitoring(readBeans: ReadBeans): Router {
  return Router()
    .get('/jmx', async ({ query }, response) => {
      const [pattern, attribute] = [query.get ?? query.qry ?? '*:*'].flat().map(String)[0].split('::');
      const beans = Object.entries(withProcessBean(await readBeans()))
        .map(([name, values]): Bean => ({ name: `Hadoop:${name}`, ...values }))
        .filter(({ name }) => matchesQuery(pattern, name));
      if (!attribute) return void response.json({ beans });
      const chosen = beans.filter((bean) => Object.hasOwn(bean, attribute));
      response
        .status(chosen.length > 0 ? 200 : 404)
        .json({ beans: chosen.map((bean) => ({ name: bean.name, [attribute]: bean[attribute] })) });
    })
    .get(['/metrics', '/prom'], async (_, response) => {
      const registry = new Registry();
      for (const [bean, values] of Object.entries(withProcessBean(await readBeans()))) {
        for (const [attribute, value] of Object.entries(values)) {
          if (typeof value === 'string') continue;
          const help = `${attribute} of Hadoop:${bean}`;
          new Gauge({ name: metricName(bean, attribute), help, registers: [registry] }).set(Number(value));
        }
      }
      response.type(registry.contentType).send(await registry.metrics());
    });
}
