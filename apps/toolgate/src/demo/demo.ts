import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { print, readConfig } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { OPERATOR } from '@toolgate/contracts/primitives';
import { withInstance } from '../start/instance';
import { watchForInterruption } from '../start/interruption';
import { SANDBOX, STARTER_FILE, writeStarter } from '../start/starter';
import { playStory } from './story';

export async function demo(): Promise<void> {
  const interruption = watchForInterruption();
  const directory = mkdtempSync(join(tmpdir(), 'toolgate-demo-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  const dataDir = join(directory, 'data');
  await writeStarter(directory, dataDir);
  const configFile = join(directory, STARTER_FILE);
  const config = await readConfig(configFile);

  print('Starting a temporary Toolgate with the starter workspace…');
  // None of the user's settings apply, so the demo never touches their servers.
  const environment = { TOOLGATE_PORT: '0', LOG_LEVEL: 'error' };
  await withInstance({ dataDir, configFile, environment, interruption }, async (instance) => {
    const { running, settings, during } = instance;
    const applying = running.bus.requests.ask(applyConfig, OPERATOR, { config, directory });
    const { issued } = await during(applying);
    running.markReady();
    await during(playStory({ url: settings.publicUrl, issued, sandbox: join(directory, SANDBOX) }));
    print(
      '\nThat is all, and nothing is kept. `toolgate start`, or `npm start` in a clone, runs the same workspace for you.',
    );
  });
}
