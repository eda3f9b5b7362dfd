import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { Configuration } from '../config/configuration.ts';
import { allowedWebHosts, nodeAddress, nodeName } from '../config/core-settings.ts';

function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '';
}

/**
 * Gives the reason to refuse a request that a foreign web page made. The Host check stops DNS rebinding and
 * the others stop cross-site forms and embedding; curl and stock clients send no such headers.
 */
export function foreignRequestGuard(
  conf: Configuration,
): (headers: IncomingHttpHeaders) => string | undefined {
  const ownNames = [conf.get(nodeName), conf.get(nodeAddress)];
  const shortNames = ownNames.filter((name) => !isIP(name)).map((name) => name.split('.')[0]);
  const names = new Set(
    ['localhost', ...ownNames, ...shortNames, ...conf.get(allowedWebHosts)].map((name) => name.toLowerCase()),
  );

  return ({ host = 'localhost', origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination }) => {
    const calledAs = hostOf(`http://${host}`);
    if (!isIP(calledAs) && !names.has(calledAs)) {
      return `This daemon is not known as "${host}". To allow the name, add it to ${allowedWebHosts.key}.`;
    }
    if (origin !== undefined && origin !== `http://${host}`)
      return `Requests from ${origin} are not allowed.`;
    // Another port of this machine counts as `same-site`, and may serve anybody's page.
    if (site?.endsWith('-site') && destination !== 'document') return 'Other sites may not embed this.';
    return undefined;
  };
}
