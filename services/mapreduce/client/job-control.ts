import { illegalArgument } from '../../common/errors.ts';

interface Dependent<Name> {
  readonly after?: readonly Name[];
}

/** Each name after all those that it depends on. */
function inOrder<Name extends string>(steps: Record<Name, Dependent<Name>>): Name[] {
  const ordered = new Set<Name>();
  const visit = (name: Name, path: readonly Name[]): void => {
    if (ordered.has(name)) return;
    if (!Object.hasOwn(steps, name)) {
      throw illegalArgument(`The job "${path.at(-1)}" comes after "${name}", but there is no such job`);
    }
    if (path.includes(name)) {
      throw illegalArgument(`These jobs wait for each other: ${[...path, name].join(' after ')}`);
    }
    for (const earlier of steps[name].after ?? []) visit(earlier, [...path, name]);
    ordered.add(name);
  };
  for (const name of Object.keys(steps) as Name[]) visit(name, []);
  return [...ordered];
}

/** A failure stops only the steps that depend on it. It is thrown once all the others have ended. */
export async function runInDependencyOrder<Name extends string, Step extends Dependent<Name>, Result>(
  steps: Record<Name, Step>,
  run: (step: Step) => Promise<Result>,
): Promise<Record<Name, Result>> {
  const results = new Map<Name, Promise<Result>>();
  for (const name of inOrder<Name>(steps)) {
    const earlier = Promise.all((steps[name].after ?? []).map((each) => results.get(each)!));
    results.set(
      name,
      earlier.then(() => run(steps[name])),
    );
  }
  await Promise.allSettled(results.values());
  const entries = await Promise.all([...results].map(async ([name, result]) => [name, await result]));
  return Object.fromEntries(entries) as Record<Name, Result>;
}
