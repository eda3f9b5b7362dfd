import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

/** Chaos tests mostly wait for a node to be given up. */
const TWO_AT_ONCE = { maxWorkers: 2, sequence: { groupOrder: 1 } };

const suite = (name: string, include: string[], timeout: number, fileParallelism: boolean, more = {}) => ({
  extends: true as const,
  test: { name, include, testTimeout: timeout, hookTimeout: timeout, fileParallelism, ...more },
});

export default defineConfig({
  resolve: { alias: { tusker: fileURLToPath(new URL('services/index.ts', import.meta.url)) } },
  test: {
    // The default leaves a core free, which on two cores runs the files one by one.
    maxWorkers: availableParallelism(),
    globalSetup: ['cluster-tests/support/private-tmpdir.ts'],
    setupFiles: ['cluster-tests/support/seed-properties.ts'],
    projects: [
      suite('unit', ['services/**/*.test.ts'], MINUTE, true),
      suite('simulation', ['cluster-tests/simulation/**/*.test.ts'], 5 * MINUTE, true),
      suite('processes', ['cluster-tests/processes/**/*.test.ts'], 3 * MINUTE, true),
      suite('interop', ['cluster-tests/interop/**/*.test.ts'], 10 * MINUTE, false),
      suite('chaos', ['cluster-tests/chaos/**/*.test.ts'], 5 * MINUTE, true, TWO_AT_ONCE),
      suite('console', ['cluster-tests/console/**/*.test.ts'], 2 * MINUTE, false),
      suite('docker', ['cluster-tests/docker/**/*.test.ts'], 10 * MINUTE, false),
    ],
  },
});
