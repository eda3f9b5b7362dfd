import type { RequestListener } from 'node:http';
import { escapeXml } from '../xml.ts';
import { sendText } from './web-server.ts';

type Cell = string | number | boolean;

export interface Status {
  readonly title: string;
  readonly facts: Readonly<Record<string, Cell>>;
  /** By caption. A table's columns are the keys of its rows. */
  readonly tables?: Readonly<Record<string, readonly Readonly<Record<string, Cell>>[]>>;
}

const STYLE =
  ':root{color-scheme:light dark;font:16px system-ui}body{margin:2rem}' +
  'th,td{text-align:left;padding:.25rem 1.5rem .25rem 0}';

const element = (tag: string, text: Cell): string => `<${tag}>${escapeXml(String(text))}</${tag}>`;
const table = (rows: string[][]): string =>
  `<table>${rows.map((cells) => `<tr>${cells.join('')}</tr>`).join('\n')}</table>`;

function render({ title, facts, tables = {} }: Status): string {
  const sections = Object.entries(tables).map(([caption, rows]) => {
    const header = Object.keys(rows[0] ?? {}).map((column) => element('th', column));
    const body = rows.map((row) => Object.values(row).map((cell) => element('td', cell)));
    return element('h2', caption) + (rows.length > 0 ? table([header, ...body]) : '<p>None.</p>');
  });
  return [
    `<!doctype html><html lang="en"><meta charset="utf-8">${element('title', title)}<style>${STYLE}</style>`,
    element('h1', title),
    table(Object.entries(facts).map(([name, value]) => [element('th', name), element('td', value)])),
    ...sections,
  ].join('\n');
}

/** Serves a daemon's present state at `/`, and 404 elsewhere. */
export function statusPage(currentStatus: () => Status | Promise<Status>): RequestListener {
  return (request, response) => {
    if (request.url?.split('?')[0] !== '/') return sendText(response, 404, 'Not found');
    Promise.resolve()
      .then(currentStatus)
      .then((status) => {
        response.writeHead(200, {
          'Content-Type': 'text/html; charset=utf-8',
          'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'",
        });
        response.end(render(status));
      })
      .catch((error: unknown) => sendText(response, 500, String(error)));
  };
}
