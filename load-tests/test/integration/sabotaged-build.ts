import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryDirectory } from '@toolgate/testing';
import { build, type Plugin } from 'esbuild';
import { SABOTAGE } from './sabotage';

const TABLE = fileURLToPath(new URL('sabotage.ts', import.meta.url));
const REAL = '?real';

/** A module that passes on the real one's exports. It does not build if a safeguard has gone. */
function standInFor(path: string, replaced: typeof SABOTAGE) {
  const real = JSON.stringify(path + REAL);
  return [
    `import { SABOTAGE } from ${JSON.stringify(TABLE)};`,
    `export * from ${real};`,
    ...replaced.flatMap((row) => [
      `import { ${row.name} as real_${row.name} } from ${real};`,
      `export const ${row.name} = SABOTAGE[${SABOTAGE.indexOf(row)}].replace(real_${row.name});`,
    ]),
  ].join('\n');
}

const sabotaging = (service: string): Plugin => ({
  name: 'sabotage',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
      const replaced = SABOTAGE.filter(
        (row) => row.service === service && resolve(row.module) === path,
      );
      if (suffix === REAL || replaced.length === 0) return undefined;
      return { contents: standInFor(path, replaced) };
    });
  },
});

/** A copy of the build in which the services lack their safeguards. */
export async function sabotagedBuild() {
  const root = temporaryDirectory();
  const folder = join(root, 'dist');
  cpSync('dist', folder, { recursive: true });
  cpSync('package.json', join(root, 'package.json'));
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  for (const service of new Set(SABOTAGE.map((row) => row.service))) {
    await build({
      entryPoints: { [service]: `services/${service}/src/main.ts` },
      outdir: folder,
      chunkNames: 'chunks/[name]-[hash]',
      tsconfig: 'tsconfig.base.json',
      bundle: true,
      splitting: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      plugins: [sabotaging(service)],
    });
  }
  return folder;
}
