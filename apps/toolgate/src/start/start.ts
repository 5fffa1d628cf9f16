import { dirname, resolve } from 'node:path';
import { print, readConfig, tell } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { OPERATOR } from '@toolgate/contracts/primitives';
import { reissueOwnerToken } from '@toolgate/contracts/workspace';
import { faultsOfConfiguredRules } from '@toolgate/policy';
import { faultsOfAutomation } from '@toolgate/trigger';
import { withInstance } from './instance';
import { unlessAborted, watchForInterruption } from './interruption';
import { isConfined, whyNoSandbox } from './sandbox';
import { STARTER_FILE, writeStarter } from './starter';
import { connectionWarnings } from './warnings';
import { describeIssued, describeLinks, describeReady } from './welcome';

export interface StartFlags {
  config?: string;
  dataDir: string;
  port?: string;
  host?: string;
  publicUrl?: string;
  /** `true` leaves it to the workspace to name its one owner. */
  reissueToken?: string | true;
}

const FOREVER = new Promise<never>(() => undefined);

/** npm runs a script in the package's folder, wherever the user typed it. */
function usersFolder(): string {
  const { INIT_CWD, npm_lifecycle_event: script, npm_package_name: name } = process.env;
  return (name === 'toolgate' && script === 'start' && INIT_CWD) || process.cwd();
}

function environmentWith({ port, host, publicUrl }: StartFlags): NodeJS.ProcessEnv {
  const { env } = process;
  return {
    ...env,
    TOOLGATE_PORT: port ?? env.TOOLGATE_PORT,
    TOOLGATE_HOST: host ?? env.TOOLGATE_HOST,
    TOOLGATE_PUBLIC_URL: publicUrl ?? env.TOOLGATE_PUBLIC_URL,
  };
}

export async function start(flags: StartFlags): Promise<void> {
  const interruption = watchForInterruption();
  const folder = usersFolder();
  const dataDir = resolve(folder, flags.dataDir);
  const file = resolve(folder, flags.config ?? STARTER_FILE);
  if (flags.config === undefined && (await writeStarter(folder, dataDir))) {
    tell(`Wrote a starter workspace to ${file}`);
  }
  const config = await readConfig(file, [faultsOfConfiguredRules, faultsOfAutomation]);
  // Getting one takes longer than a connection is waited for. Each connection reports a failure.
  if (config.connections.some(isConfined)) {
    await unlessAborted(interruption, whyNoSandbox()).catch(() => undefined);
  }
  if (interruption.aborted) return;

  const options = { dataDir, configFile: file, environment: environmentWith(flags), interruption };
  await withInstance(options, async ({ running, settings, during }) => {
    const { requests } = running.bus;
    const application = { config, directory: dirname(file), file };
    const { issued, links = [] } = await during(requests.ask(applyConfig, OPERATOR, application));
    if (issued.length > 0) print(describeIssued(issued));
    const person = flags.reissueToken === true ? undefined : flags.reissueToken;
    const owner = { id: config.workspace.id, person };
    const reissued = flags.reissueToken && (await requests.ask(reissueOwnerToken, OPERATOR, owner));
    if (reissued) print(describeIssued([reissued]));
    // The last link that is made for a person is the one that works.
    const newest = new Map(
      [...links, ...(reissued ? [reissued.link] : [])].map((link) => [link.person, link]),
    );
    if (newest.size > 0) print(describeLinks([...newest.values()]));
    for (const warning of await connectionWarnings(running.bus, config)) tell(warning);
    running.markReady();
    print(describeReady(settings.publicUrl, issued));
    await during(FOREVER);
  });
}
