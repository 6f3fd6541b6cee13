import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace the clock or a module, which would outlast them in a shared process. */
const NEED_OWN_PROCESS = [
  'access/guessing',
  'time/clock',
  'tls/certificates',
  'legacy/fair-queue',
  'flash/*',
].map((name) => `apps/twin-server/test/${name}.test.ts`);

const SERVER_SET_UP = ['build-worker', 'postgres-setup'].map(
  (name) => `apps/twin-server/test/support/${name}.ts`,
);

export default defineConfig({
  ssr: { resolve: { conditions: ['twinseal-source', 'node'] } },
  test: {
    // The tests mostly wait for other processes, so a small machine runs more of them than it has cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    projects: [
      { extends: true, test: { name: 'packages', include: ['packages/*/test/**/*.test.ts'] } },
      {
        extends: true,
        test: { name: 'server-isolated', include: NEED_OWN_PROCESS, globalSetup: SERVER_SET_UP },
      },
      {
        extends: true,
        test: {
          name: 'server',
          include: ['apps/twin-server/test/**/*.test.ts'],
          exclude: NEED_OWN_PROCESS,
          // Loading the server anew for each file would take longer than most of the tests do.
          isolate: false,
          globalSetup: SERVER_SET_UP,
        },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          globalSetup: 'e2e/support/build.ts',
          setupFiles: 'e2e/support/clean-up.ts',
          testTimeout: 180_000,
        },
      },
    ],
  },
});
