import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import { lockDataDirectory, SetupError } from '../../src';

test('the data directory is created for its owner alone, and is free again on release', async () => {
  const dataDir = join(temporaryDirectory(), 'new', 'data');
  await (await lockDataDirectory(dataDir)).release();
  await (await lockDataDirectory(dataDir)).release();
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
});

test('a directory in use is refused under any of its names', async () => {
  const dataDir = temporaryDirectory();
  const alias = join(temporaryDirectory(), 'alias');
  symlinkSync(dataDir, alias);
  const lock = await lockDataDirectory(dataDir);
  await expect(lockDataDirectory(alias)).rejects.toThrow(/in use by another Toolgate.*--data-dir/);
  await lock.release();
});

test('a file in place of the directory is a set-up error', async () => {
  const file = join(temporaryDirectory(), 'file');
  writeFileSync(file, '');
  await expect(lockDataDirectory(file)).rejects.toThrow(SetupError);
});
