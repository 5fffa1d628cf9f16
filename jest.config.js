import { readFileSync } from 'node:fs';

const { paths } = JSON.parse(
  readFileSync(new URL('tsconfig.base.json', import.meta.url), 'utf8'),
).compilerOptions;

export default {
  testMatch: ['<rootDir>/{apps,services,libs,load-tests}/**/test/**/*.test.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.nx'],
  testEnvironment: '<rootDir>/libs/testing/jest-environment.js',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [path]]) => [
      `^${name.replace('*', '(.+)')}$`,
      `<rootDir>/${path.replace('*', '$1')}`,
    ]),
  ),
  globalSetup: '<rootDir>/dist/testing/jest-set-up.js',
  globalTeardown: '<rootDir>/dist/testing/jest-tear-down.js',
  testTimeout: 60_000,
  maxWorkers: 2,
  // A worker keeps every test file's modules, and its collections would come to take seconds.
  workerIdleMemoryLimit: '1GB',
};
