import { rm } from 'node:fs/promises';
import { findProgram, findSandbox, MONGO_RECIPE, startMongo } from '@toolgate/servers';
import { dockerEngine, dockerRuns, startInContainer } from './containers';
import { offerMongo } from './shared-mongo';
import { temporaryDirectory } from './temporary-directory';

let tearDown: (() => Promise<void>) | undefined;

/** Jest's workers inherit the environment that is set here. */
export async function beginTestRun(): Promise<void> {
  const onProgress = console.error;
  // Tests of the `toolgate` command need these too, and none should spend its time installing.
  await Promise.all([findProgram('nats-server', onProgress), findProgram('mongod', onProgress)]);
  await findSandbox({ mayInstall: true, onProgress });

  process.env.TOOLGATE_TEST_SERVERS ??= (await dockerRuns()) ? 'docker' : 'local';
  const dataDir = temporaryDirectory();
  process.env.TOOLGATE_TEST_DIR = dataDir;
  const stopMongo = await offerMongo(
    process.env.TOOLGATE_TEST_SERVERS === 'docker'
      ? async () => startInContainer(MONGO_RECIPE, await dockerEngine())
      : () => startMongo({ dataDir, onProgress }),
  );

  tearDown = async () => {
    await stopMongo();
    delete process.env.TOOLGATE_TEST_DIR;
    await rm(dataDir, { recursive: true, force: true, maxRetries: 3 });
  };
}

export async function endTestRun(): Promise<void> {
  await tearDown?.();
}
