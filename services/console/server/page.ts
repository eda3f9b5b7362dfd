/** The one HTML page, its bundled script and style, and the stock addresses that lead to it. */
import express, { Router } from 'express';
import { nodeName } from '../../common/config/core-settings.ts';
import { packageFile } from '../../common/package-files.ts';
import { escapeXml } from '../../common/xml.ts';
import type { ConsoleOptions } from './options.ts';

const STOCK_ADDRESSES = {
  '/dfshealth.:extension': '/#/cluster',
  '/cluster/nodes': '/#/cluster',
  '/explorer.html': '/#/files/',
  '/cluster{/apps}{/scheduler}': '/#/jobs',
  '/jobtracker.jsp': '/#/jobs',
  '/jobhistory': '/#/jobs',
  '/status.html': '/#/daemon',
};

export function page({ context, role, titles }: ConsoleOptions): Router {
  const host = escapeXml(context.conf.get(nodeName));
  const html = `<!doctype html>
<html lang="en" data-role="${role}" data-titles="${escapeXml(JSON.stringify(titles))}" data-host="${host}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titles[role]} on ${host}</title>
<link rel="icon" href="/console/logo.svg">
<link rel="stylesheet" href="/console/main.css">
<script type="module" src="/console/main.js"></script>
<body><noscript>The console needs JavaScript. Its figures are also at <a href="/jmx">/jmx</a>.</noscript></body>
</html>
`;
  const router = Router()
    .get(['/', '/index.html'], (_, response) => void response.send(html))
    .get(['/cluster/app/:id', '/proxy/:id{/*rest}', '/jobhistory/job/:id'], ({ params }, response) =>
      response.redirect(`/#/jobs/${encodeURIComponent(String(params.id))}`),
    )
    .use('/console', express.static(packageFile('dist/console')));
  for (const [from, to] of Object.entries(STOCK_ADDRESSES))
    router.get(from, (_, response) => response.redirect(to));
  return router;
}
