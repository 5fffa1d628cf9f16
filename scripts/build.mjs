// Bundles Toolgate's own code into dist/. Packages stay in node_modules, but for dist/quick/.
// With --release, dist/ holds the product alone: no benchmarks, test programs or source maps.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { buildConsole } from './build-console.mjs';

const filesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

const isRelease = process.argv.includes('--release');

// Each `npx toolgate` in a clone runs the package's `prepare`, which would empty dist/ under the
// Toolgate that is running from it.
if (isRelease && process.env.npm_command === 'exec' && existsSync('dist/toolgate.js')) {
  process.exit();
}

const product = [
  { out: 'toolgate', in: 'apps/toolgate/src/main.ts' },
  ...filesIn('services').map((name) => ({ out: name, in: `services/${name}/src/main.ts` })),
];

const forDevelopers = [
  { out: 'bench', in: 'load-tests/bench/main.ts' },
  { out: 'chaos', in: 'load-tests/chaos/main.ts' },
  { out: 'load', in: 'load-tests/k6/main.ts' },
  { out: 'load-script', in: 'load-tests/k6/script/main.ts' },
  { out: 'loopback-only', in: 'load-tests/shared/targets/loopback-only.ts' },
  { out: 'reference', in: 'scripts/reference/main.ts' },
  { out: 'write-sample', in: 'apps/toolgate/test/integration/released-data/write-sample.ts' },
  ...filesIn('libs/testing/src/programs').map((file) => ({
    out: `testing/${basename(file, '.ts')}`,
    in: `libs/testing/src/programs/${file}`,
  })),
];

const entryPoints = isRelease ? product : [...product, ...forDevelopers];
if (isRelease) rmSync('dist', { recursive: true, force: true });

const common = {
  tsconfig: 'tsconfig.base.json',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  sourcemap: !isRelease,
  logLevel: 'warning',
};

await build({
  ...common,
  entryPoints: entryPoints.filter((entry) => existsSync(entry.in)),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  packages: 'external',
  format: 'esm',
});

// The commands that only talk to Toolgate, with their packages: see apps/toolgate/src/quick/.
await build({
  ...common,
  entryPoints: ['apps/toolgate/src/quick/command.ts', 'apps/toolgate/src/quick/schemas.ts'],
  outdir: 'dist/quick',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  minifyWhitespace: true,
  // Importing node:http, unlike requiring it, also loads Node's `fetch`.
  supported: { 'dynamic-import': false },
});
const { operationRows } = createRequire(import.meta.url)('../dist/quick/schemas.cjs');
writeFileSync('dist/quick/operations.json', JSON.stringify(operationRows()));

await buildConsole();
