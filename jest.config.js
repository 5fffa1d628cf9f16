import { readFileSync } from 'node:fs';

const { paths } = JSON.parse(
  readFileSync(new URL('tsconfig.base.json', import.meta.url), 'utf8'),
).compilerOptions;

const FOLDERS = ['apps', 'services', 'libs', 'load-tests', 'scripts'];

const shared = {
  roots: FOLDERS.map((folder) => `<rootDir>/${folder}`),
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [path]]) => [
      `^${name.replace('*', '(.+)')}$`,
      `<rootDir>/${path.replace('*', '$1')}`,
    ]),
  ),
};

export default {
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: ['**/test/unit/**/*.test.ts'],
      testEnvironment: '<rootDir>/libs/testing/unit-environment.js',
    },
    {
      ...shared,
      displayName: 'integration',
      // Any other test, so that one in the wrong folder is still run.
      testMatch: ['**/*.test.ts', '!**/test/unit/**'],
      testEnvironment: '<rootDir>/libs/testing/jest-environment.js',
      globalSetup: '<rootDir>/dist/testing/jest-set-up.js',
      globalTeardown: '<rootDir>/dist/testing/jest-tear-down.js',
    },
  ],
  testTimeout: 60_000,
  maxWorkers: 2,
  // A worker keeps every test file's modules, and its collections would come to take seconds.
  workerIdleMemoryLimit: '1GB',
};
