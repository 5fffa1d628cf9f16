// Bundles the console into dist/console/, unless none of its inputs has changed.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const SOURCE = 'apps/console';
const OUT = 'dist/console';
const BUILD_INFO = 'dist/console.json';
const FIRST_LOAD_LIMIT_BYTES = 250_000;
const OTHER_INPUTS = [
  'scripts/build-console.mjs',
  'package-lock.json',
  `${SOURCE}/public/index.html`,
  `${SOURCE}/public/icon.svg`,
];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

function isFresh() {
  if (!existsSync(BUILD_INFO) || !existsSync(OUT)) return false;
  const { inputs } = JSON.parse(readFileSync(BUILD_INFO, 'utf8'));
  return Object.entries(inputs).every(([path, time]) => changedAt(path) === time);
}

function bundle(options) {
  return build({
    outdir: OUT,
    tsconfig: `${SOURCE}/tsconfig.json`,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox124', 'safari17.5'],
    metafile: true,
    write: false,
    logLevel: 'warning',
    ...options,
  });
}

/** Writes a file with its compressed forms, and gives its gzipped size. */
function publish(path, contents) {
  const gzipped = gzipSync(contents, { level: 9 });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6 };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  writeFileSync(`${path}.gz`, gzipped);
  writeFileSync(`${path}.br`, brotliCompressSync(contents, { params }));
  return gzipped.length;
}

/** A script and all that has to load before it runs. */
function withImports(outputs, path, found = new Set()) {
  found.add(path);
  for (const { kind, path: next } of outputs[path].imports) {
    if (kind === 'import-statement' && !found.has(next)) withImports(outputs, next, found);
  }
  return found;
}

function writePage(outputs, main) {
  const href = (path) => relative('dist', path);
  const tags = [
    `<link rel="stylesheet" href="${href(outputs[main].cssBundle)}" />`,
    ...[...withImports(outputs, main)].map(
      (path) => `<link rel="modulepreload" href="${href(path)}" />`,
    ),
    `<script type="module" src="${href(main)}"></script>`,
  ];
  const page = readFileSync(`${SOURCE}/public/index.html`, 'utf8');
  writeFileSync(`${OUT}/index.html`, page.replace('<!-- bundle -->', tags.join('')));
}

/** Any screen can be the first, so the heaviest one counts. */
function firstLoadBytes(outputs, main, sizes) {
  const totals = Object.keys(outputs)
    .filter((path) => path.endsWith('.js'))
    .map((screen) => [...withImports(outputs, screen, withImports(outputs, main))])
    .map((paths) => paths.reduce((sum, path) => sum + sizes.get(path), 0));
  return Math.max(...totals);
}

function refuseSchemas(outputs) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  if (!inputs.some((path) => path.includes('node_modules/zod/'))) return;
  const modules = inputs
    .filter((path) => path.startsWith('libs/contracts/'))
    .map((path) => basename(path));
  throw new Error(`The console may import only types from a module with schemas. See: ${modules}`);
}

export async function buildConsole() {
  if (isFresh()) return;
  const entry = `${SOURCE}/src/main.tsx`;
  const names = { entryNames: 'assets/[name]-[hash]', chunkNames: 'assets/[name]-[hash]' };
  const results = await Promise.all([
    bundle({ entryPoints: [entry], splitting: true, ...names }),
    // Other sites link to this one, so its name stays the same.
    bundle({ entryPoints: [`${SOURCE}/src/embed/approval-card.ts`] }),
  ]);
  const { outputs } = results[0].metafile;
  refuseSchemas(outputs);

  rmSync(BUILD_INFO, { force: true });
  rmSync(OUT, { recursive: true, force: true });
  const sizes = new Map();
  for (const { path, contents } of results.flatMap(({ outputFiles }) => outputFiles)) {
    sizes.set(relative('.', path), publish(path, contents));
  }
  publish(`${OUT}/icon.svg`, readFileSync(`${SOURCE}/public/icon.svg`));
  const main = Object.keys(outputs).find((path) => outputs[path].entryPoint === entry);
  writePage(outputs, main);

  const firstLoad = firstLoadBytes(outputs, main, sizes);
  if (firstLoad > FIRST_LOAD_LIMIT_BYTES) {
    throw new Error(
      `The console loads ${firstLoad} bytes of script, over ${FIRST_LOAD_LIMIT_BYTES}.`,
    );
  }
  const sources = results
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .filter((path) => !path.includes('node_modules'));
  const inputs = [...sources, ...OTHER_INPUTS].map((path) => [path, changedAt(path)]);
  writeFileSync(BUILD_INFO, JSON.stringify({ firstLoad, inputs: Object.fromEntries(inputs) }));
}
