import { expect, test } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { foreignRequestGuard } from './foreign-requests.ts';

const refusalFor = foreignRequestGuard(
  new Configuration({ 'tusker.node.name': 'cj.storm', 'tusker.web.allowed-hosts': 'lab.example' }),
);

test.each([
  { host: 'localhost:1234' },
  { host: '[::1]:9870' },
  { host: 'CJ:9870' },
  { host: 'lab.example' },
  { host: 'cj.storm:9870', origin: 'http://cj.storm:9870' },
  { host: '127.0.0.1:9864', 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
])('lets in %o', (headers) => expect(refusalFor(headers)).toBeUndefined());

test.each([
  [{ host: 'rebound.example:9870' }, 'tusker.web.allowed-hosts'],
  [{ host: 'localhost:9870', origin: 'https://other.example' }, 'are not allowed'],
  [{ host: 'localhost:9870', origin: 'null' }, 'are not allowed'],
  [{ host: 'localhost:9870', 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }, 'may not embed'],
  [{ host: 'localhost:9870', 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' }, 'may not embed'],
])('refuses %o', (headers, reason) => expect(refusalFor(headers)).toContain(reason));
