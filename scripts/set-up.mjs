// Makes a checkout ready to run. Plain JavaScript, since it runs before anything is installed.
// With --run-only, it leaves out the packages that only tests and checks need.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const isRunOnly = process.argv.includes('--run-only');

function isInstalled() {
  const { packages } = readJson('package-lock.json');
  const { dependencies, devDependencies, workspaces } = packages[''];
  const forBuilding = workspaces.map((folder) => packages[folder].dependencies);
  const wanted = [dependencies, ...forBuilding, isRunOnly ? {} : devDependencies];
  return wanted.flatMap(Object.keys).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = `${folder}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === packages[folder].version;
  });
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Toolgate needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

if (!isInstalled()) {
  console.error('Installing packages…');
  const flags = [
    isRunOnly ? '--omit=dev' : '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--loglevel=error',
  ];
  const install = spawnSync('npm', ['ci', ...flags], { stdio: ['ignore', 2, 2] });
  if (install.status !== 0) process.exit(install.status ?? 1);
}

await import('./build.mjs');
