import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function cacheDirectory(): string {
  const { TOOLGATE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (TOOLGATE_CACHE_DIR) return resolve(TOOLGATE_CACHE_DIR);
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return resolve(XDG_CACHE_HOME || join(homedir(), usual), 'toolgate');
}
