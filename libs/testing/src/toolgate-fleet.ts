import { get } from 'node:http';
import { ServiceName } from '@toolgate/contracts/primitives';
import { freePort } from '@toolgate/servers';
import { runProgram, type Environment, type Program } from './toolgate-process';

export type Processes = 'one' | Partial<Record<ServiceName, number>>;

/** A place for one process. Its port stays the same through restarts. */
export interface Slot {
  name: ServiceName | 'toolgate';
  /** Where it answers `/readyz`. */
  port: number;
  program?: Program;
}

export const addressOf = ({ port }: Slot): string => `http://127.0.0.1:${port}`;
export const isDoor = ({ name }: Slot): boolean => name === 'gateway' || name === 'toolgate';

/** The setting that makes the process answer `/readyz` on its port. */
export function portSettingOf(slot: Slot): Record<string, string> {
  return { [isDoor(slot) ? 'TOOLGATE_PORT' : 'TOOLGATE_HEALTH_PORT']: String(slot.port) };
}

export function slotsFor(processes: Processes): Promise<Slot[]> {
  const names =
    processes === 'one'
      ? (['toolgate'] as const)
      : ServiceName.options.flatMap((name) => Array<ServiceName>(processes[name] ?? 1).fill(name));
  return Promise.all(names.map(async (name) => ({ name, port: await freePort() })));
}

/** Asked many times while the processes compete for the CPU, so it does without the dearer `fetch`. */
function isReady(slot: Slot): Promise<boolean> {
  return new Promise((resolve) => {
    get(`${addressOf(slot)}/readyz`, { agent: false }, (response) => {
      resolve(response.resume().statusCode === 200);
    }).on('error', () => resolve(false));
  });
}

/** The processes of one Toolgate, and the output of all that it ever had. */
export class Fleet {
  private readonly history: { name: string; program: Program }[] = [];

  constructor(
    private readonly env: Environment,
    private readonly directory: string,
  ) {}

  async start(slots: Slot[]): Promise<void> {
    const starting = slots.filter((slot) => !slot.program).map((slot) => this.launch(slot));
    await Promise.all(starting);
  }

  async kill(slots: Slot[], signal: NodeJS.Signals): Promise<void> {
    await Promise.all(slots.map((slot) => slot.program?.kill(signal)));
  }

  logs(): string {
    return this.history
      .map(({ name, program }) => `--- ${name}\n${program.stdout()}${program.stderr()}`)
      .join('');
  }

  private launch(slot: Slot): Promise<void> {
    const { name } = slot;
    const args = name === 'toolgate' ? ['start', '--config', 'toolgate.json'] : [];
    const env = { ...this.env, ...portSettingOf(slot) };
    const program = runProgram(name, args, { cwd: this.directory, env });
    this.history.push({ name, program });
    slot.program = program;
    void program.ended.then(() => (slot.program = undefined));
    return program.until(() => isReady(slot));
  }
}
