// The entry point of dist/job-client.js, which is `tusker run` and `tusker example` in one file.
import { runCommandLine } from '../command-line.ts';
import { command as example } from './example.ts';
import { command as run } from './run.ts';

await runCommandLine(([name, ...args], context) => (name === 'run' ? run : example)(args, context));
