export function check(line: string): void {
  if (line === 'poison') throw new RangeError(`cannot count ${line}`);
}
