/**
 * Splits a command as Hadoop Streaming does. No shell is involved: spaces and quotes end an argument, quotes
 * keep spaces, and nothing is escaped or expanded.
 */
export function splitCommand(command: string): string[] {
  return [...command.matchAll(/'([^']*)'?|"([^"]*)"?|[^ '"]+/g)]
    .map(([bare, singleQuoted, doubleQuoted]) => singleQuoted ?? doubleQuoted ?? bare)
    .filter((argument) => argument !== '');
}
