// Writes docs/reference and the client's routes. With --check, it fails if one is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { CONFIG_SCHEMA_PATH, configJsonSchema } from '@toolgate/contracts/config';
import { clientRoutes } from './client-routes';
import { PAGES } from './pages';

const FOLDER = 'docs/reference';

const { values: flags } = parseArgs({ options: { check: { type: 'boolean' } } });

const files = [
  ...Object.entries(PAGES).map(([name, write]) => ({ path: `${FOLDER}/${name}.md`, write })),
  { path: 'libs/client/src/routes.ts', write: clientRoutes },
  { path: FOLDER + CONFIG_SCHEMA_PATH, write: () => `${JSON.stringify(configJsonSchema())}\n` },
];

for (const { path, write } of files) {
  const text = write();
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (flags.check) {
    console.error(`${path} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`Wrote ${path}`);
  }
}
