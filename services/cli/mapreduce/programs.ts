import { pathToFileURL } from 'node:url';
import { illegalArgument } from '../../common/errors.ts';
import { API_KEY, type ProgramExports } from '../../mapreduce/client/program.ts';

/** Deep enough to reach the user's frames from inside the runtime. */
const STACK_FRAMES = 50;

export async function loadApi(): Promise<object> {
  return import('../../index.ts');
}

/** Each call runs the program's modules afresh. */
export async function loadBundle(path: string): Promise<ProgramExports> {
  Error.stackTraceLimit = STACK_FRAMES;
  Object.assign(globalThis, { [Symbol.for(API_KEY)]: await loadApi() });
  const { default: load } = (await import(pathToFileURL(path).href)) as {
    default: () => Promise<ProgramExports>;
  };
  return load();
}

export async function loadBuiltIn(name: string): Promise<ProgramExports> {
  if (name === 'streaming') return import('../../mapreduce/streaming/program.ts');
  const { examples } = await import('../../mapreduce/examples/index.ts');
  if (!Object.hasOwn(examples, name)) throw illegalArgument(`There is no example named "${name}"`);
  return (await examples[name].load()) as ProgramExports;
}
