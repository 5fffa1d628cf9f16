// Builds the package into dist/, with the parts of the contracts that it needs inside.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import ts from 'typescript';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const manifest = JSON.parse(readFileSync(here('package.json'), 'utf8'));
const tsconfig = here('../../tsconfig.base.json');
const entryPoints = Object.values(manifest.exports).map((entry) =>
  here(`src/${basename(entry.default, '.js')}.ts`),
);

/** Node's resolution needs each import to name its file, and knows none of the checkout's aliases. */
function withFullImports(text, source, options) {
  return text.replaceAll(
    /(from |import\()['"](\.[^'"]*|@toolgate\/[\w/-]+)['"]/g,
    (_, lead, name) => {
      const { resolvedModule } = ts.resolveModuleName(name, source, options, ts.sys);
      const path = relative(dirname(source), resolvedModule.resolvedFileName);
      return `${lead}'./${path.replaceAll(sep, '/').replace(/\.ts$/, '.js')}'`;
    },
  );
}

function writeTypes() {
  const { config } = ts.readConfigFile(tsconfig, ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent({ ...config, files: entryPoints }, ts.sys, here('../..'))
      .options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: here('..'),
    outDir: here('dist/types'),
  };
  const write = (path, text, _bom, _onError, [source]) =>
    ts.sys.writeFile(path, withFullImports(text, source.fileName, options));
  const { diagnostics } = ts.createProgram(entryPoints, options).emit(undefined, write);
  if (diagnostics.length > 0) {
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
}

rmSync(here('dist'), { recursive: true, force: true });
await build({
  entryPoints,
  outdir: here('dist'),
  tsconfig,
  bundle: true,
  splitting: true,
  // Only the types need zod. Bundled, it is shaken out whole, where an import of it would stay.
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => name !== 'zod',
  ),
  format: 'esm',
  target: 'es2023',
  logLevel: 'warning',
});
writeTypes();
cpSync(here('../../LICENSE'), here('dist/LICENSE'));
