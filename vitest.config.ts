import { defineConfig } from 'vitest/config';

const MOCKING = ['tests/pages/route.test.ts'];
const patient = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: 'tests/support/build.ts',
    // One more than CI has cores, since tests often wait for a server or a timer.
    maxWorkers: 3,
    // Loading the source anew for each file would take minutes, so only a file that mocks a module gets its own.
    projects: [
      { test: { ...patient, name: 'shared', include: ['tests/**/*.test.ts'], exclude: MOCKING, isolate: false } },
      { test: { ...patient, name: 'isolated', include: MOCKING } },
    ],
  },
});
