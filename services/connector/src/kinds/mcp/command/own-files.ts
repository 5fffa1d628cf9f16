import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { envFileOf } from '@toolgate/contracts/config';
import { cacheDirectory, foldersAbove, trace } from '@toolgate/servers';

/** The package's folder may hold the user's files too. In a clone, `npm start` builds from these. */
const PROGRAM_PARTS = [
  ...['dist', 'apps', 'deploy', 'libs', 'scripts', 'services', 'load-tests'],
  ...['package.json', 'package-lock.json', 'tsconfig.base.json', '.npmrc'],
];

const KEY_FILE_VARIABLE = /^(NATS_CREDS|OTEL_EXPORTER_OTLP_\w*CLIENT_KEY)$/;
const KEY_FILE_IN_URL = /[?&]tlsCertificateKeyFile=([^&]+)/i;
const ENV_FILE_OPTION = /^--env-file(?:-if-exists)?(?:=(.+))?$/;

const NEW_ENV_FILE =
  '# Secrets go here, as NAME=value. Toolgate made this file so that no command can.\n';

/** `toolgate deploy secrets` writes it beside the keys of every service. */
const ROOT_KEYS = 'root-keys.json';

const PACKAGE = foldersAbove(fileURLToPath(import.meta.url)).find((folder) =>
  existsSync(join(folder, 'package.json')),
) as string;

/** Where Node looks for the packages that a file imports. */
export function packageFoldersOf(file: string): string[] {
  return foldersAbove(file).map((folder) =>
    basename(folder) === 'node_modules' ? folder : join(folder, 'node_modules'),
  );
}

/** What Toolgate runs, or trusts, at its next start. */
export function programFiles(): string[] {
  const parts = PROGRAM_PARTS.map((part) => join(PACKAGE, part));
  const authorities = process.env.NODE_EXTRA_CA_CERTS;
  return [
    ...parts,
    ...packageFoldersOf(join(PACKAGE, 'dist')),
    process.execPath,
    ...(authorities ? [resolve(authorities)] : []),
  ];
}

/** The cache of downloaded programs. Made if missing, or a command could plant programs there. */
export function programCache(): string {
  const folder = cacheDirectory();
  ifPossible(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  return folder;
}

/** An empty folder for a sandbox to mount on. In the cache, it leaves the data directory blank. */
export function emptyMountPoint(dataDir: string): string {
  const inCache = join(cacheDirectory(), 'sandbox');
  ifPossible(() => mkdirSync(inCache, { recursive: true, mode: 0o700 }));
  return existsSync(inCache) ? realpathSync(inCache) : join(realpathSync(dataDir), 'sandbox');
}

function nodeEnvFiles(): string[] {
  return process.execArgv.flatMap((option, index, options) => {
    const match = ENV_FILE_OPTION.exec(option);
    return match ? (match[1] ?? options[index + 1] ?? []) : [];
  });
}

/** The files from which this process took its keys and its environment. */
export function keyFiles(mongodbUrl: string): string[] {
  const inUrl = KEY_FILE_IN_URL.exec(mongodbUrl)?.[1];
  const files = [
    ...Object.entries(process.env).flatMap(([name, path]) =>
      path && KEY_FILE_VARIABLE.test(name) ? [path] : [],
    ),
    ...(inUrl ? [decodeURIComponent(inUrl)] : []),
    ...nodeEnvFiles(),
  ].map((path) => resolve(path));
  const { TOOLGATE_SECRETS = join(PACKAGE, 'deploy/secrets') } = process.env;
  const folders = [...files.map(dirname), resolve(TOOLGATE_SECRETS), resolve('deploy/secrets')];
  return [...files, ...folders.filter((folder) => existsSync(join(folder, ROOT_KEYS)))];
}

/**
 * Only a file that exists can be covered, so a missing env file is made. A configuration that is
 * away, as during a save or a checkout, is still named, so that its return is noticed.
 */
export function withEnvFile(configFile: string): string[] {
  const envFile = envFileOf(configFile);
  const real = trace(configFile)?.real;
  if (real !== undefined && !existsSync(envFile)) {
    ifPossible(() => writeFileSync(envFile, NEW_ENV_FILE, { flag: 'a', mode: 0o600 }));
  }
  return [...new Set([configFile, envFile, envFileOf(real ?? configFile)])];
}

/** A failure is harmless: where Toolgate cannot create a file, its commands cannot either. */
function ifPossible(make: () => void): void {
  try {
    make();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!['EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR'].includes(code)) throw error;
  }
}
