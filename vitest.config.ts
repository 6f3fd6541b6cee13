import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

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
        test: {
          name: 'server',
          include: ['apps/twin-server/test/**/*.test.ts'],
          globalSetup: [
            'apps/twin-server/test/support/build-worker.ts',
            'apps/twin-server/test/support/postgres-setup.ts',
          ],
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
