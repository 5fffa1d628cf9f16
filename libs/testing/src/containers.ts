import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { freePort, type ProgramName, type Recipe } from '@toolgate/servers';
import { temporaryDirectory } from './temporary-directory';
import { waitFor } from './wait-for';

interface Stoppable {
  stop(): Promise<void>;
}

interface Container {
  program: ProgramName;
  args: string[];
  /** The text of each file in its working directory, by name. */
  files: [name: string, text: string][];
  /** Each has the same number outside as inside. */
  ports: number[];
  readyLogLine: string;
}

interface Engine {
  /** Where a server in a container listens, and the host by which tests reach it. */
  bind: string;
  host: string;
  run(container: Container): Promise<Stoppable>;
}

const IMAGES: Partial<Record<ProgramName, string>> = {
  'nats-server': 'nats:2.12-alpine',
  mongod: 'mongo:8.0',
};

/** MongoDB's image has the `db` folder that mongod needs here. */
const WORKING_DIRECTORY = '/data';

/** Looks for a socket first, since loading testcontainers takes longer than many a test. */
export async function dockerRuns(): Promise<boolean> {
  const sockets = [
    '/var/run/docker.sock',
    join(homedir(), '.docker/run/docker.sock'),
    join(homedir(), '.docker/desktop/docker.sock'),
    join(process.env.XDG_RUNTIME_DIR ?? '/run', 'docker.sock'),
  ];
  if (!process.env.DOCKER_HOST && !sockets.some(existsSync)) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

export async function dockerEngine(): Promise<Engine> {
  const { GenericContainer, getContainerRuntimeClient, Wait } = await import('testcontainers');
  return {
    bind: '0.0.0.0',
    host: (await getContainerRuntimeClient()).info.containerRuntime.host,
    async run({ program, args, files, ports, readyLogLine }) {
      const started = await new GenericContainer(IMAGES[program] as string)
        // The image's own entry point would change to a user who may not read the files.
        .withEntrypoint([program])
        .withCommand(args)
        .withWorkingDir(WORKING_DIRECTORY)
        .withCopyContentToContainer(
          files.map(([name, content]) => ({
            target: `${WORKING_DIRECTORY}/${name}`,
            content,
            mode: 0o600,
          })),
        )
        .withExposedPorts(...ports.map((port) => ({ container: port, host: port })))
        .withWaitStrategy(Wait.forLogMessage(readyLogLine))
        .start();
      return { stop: async () => void (await started.stop()) };
    },
  };
}

/** Starts a server with the files, arguments and credentials that it has outside a container. */
export async function startInContainer<Access>(
  { program, readyLogLine, prepare }: Recipe<Access>,
  { bind, host, run }: Engine,
): Promise<Access & Stoppable> {
  const folder = temporaryDirectory();
  const port = await freePort();
  const { args, otherPorts = [], access, initialise } = await prepare(folder, { bind, host, port });
  const files: Container['files'] = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => [name, readFileSync(join(folder, name), 'utf8')]);
  const { stop } = await run({ program, args, files, ports: [port, ...otherPorts], readyLogLine });
  try {
    await initialise?.(async (check) => void (await waitFor(check)));
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...access, stop };
}
