import { yarnError } from '../protocol/index.ts';

/** What Hadoop's classes need from JDK 17 and later. */
const ADD_OPENS = [
  '--add-opens=java.base/java.lang=ALL-UNNAMED',
  '--add-exports=java.base/sun.net.dns=ALL-UNNAMED',
  '--add-exports=java.base/sun.net.util=ALL-UNNAMED',
];

const REFERENCE = /\$\{?(\w+)/g;

/** Puts each variable after those that it refers to. */
function inOrderOfUse(variables: ReadonlyMap<string, string>): [string, string][] {
  const ordered: [string, string][] = [];
  const seen = new Set<string>();
  const visit = (name: string): void => {
    const value = variables.get(name);
    if (value === undefined || seen.has(name)) return;
    seen.add(name);
    for (const [, referred] of value.matchAll(REFERENCE)) visit(referred);
    ordered.push([name, value]);
  };
  for (const name of variables.keys()) visit(name);
  return ordered;
}

/**
 * Values and commands are shell text that lands, unescaped, between double quotes. Stock applications write
 * their quoting for exactly that.
 */
export function launchScript(
  variables: ReadonlyMap<string, string>,
  commands: readonly string[],
  logDirectory: string,
): string {
  const expand = (text: string): string =>
    text
      .replace(/\{\{(\w+)\}\}/g, '$$$1')
      .replaceAll('<CPS>', ':')
      .replaceAll('<ADD_OPENS>', ADD_OPENS.join(' '))
      .replaceAll('<LOG_DIR>', () => logDirectory);
  const exports = inOrderOfUse(new Map([...variables].map(([name, value]) => [name, expand(value)]))).map(
    ([name, value]) => {
      if (!/^[a-z_]\w*$/i.test(name))
        throw yarnError(`"${name}" cannot be the name of an environment variable`);
      return `export ${name}="${value}"`;
    },
  );
  return [
    'set -e',
    'export JVM_PID="$$"',
    ...exports,
    `exec bash -c "${expand(commands.join(' '))}"`,
    '',
  ].join('\n');
}
