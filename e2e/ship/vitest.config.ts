import { defineConfig } from 'vitest/config';

// Apart from `pnpm test`, since these take minutes and need a package registry.
export default defineConfig({
  test: {
    include: ['e2e/ship/*.install.ts'],
    setupFiles: 'e2e/support/clean-up.ts',
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
