import { execFileSync } from 'node:child_process';
import type { Call } from '@toolgate/contracts/calls';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import { roomyConnection, startHttpToolServer } from '@toolgate/testing';
import { median } from '../../shared/figures';
import { onCleanUp } from '../../shared/run-and-clean-up';
import { built } from '../../shared/targets/node-process';
import { BASE_CONFIG, type Toolgate } from '../../shared/targets/toolgate';
import { timeEach } from '../../shared/timing';

const AT_ONCE = 25;
const ROUNDS = [
  { connection: 'http', callers: 1000 },
  { connection: 'command', callers: 50 },
  { connection: 'http', callers: 10_000 },
  { connection: 'command', callers: 500 },
];

const peopleUpTo = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `person-${index}`);

function withPeople(ids: string[]): ConfigInput {
  return {
    ...BASE_CONFIG,
    people: [...BASE_CONFIG.people, ...ids.map((id) => ({ id }))],
    agents: BASE_CONFIG.agents.map((agent) => ({ ...agent, level: 4, acts_for: ids })),
  };
}

/** The resident memory of each process that runs the stateful server, sandboxes included. */
function commandMegabytes(): number {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'rss=,args='], { encoding: 'utf8' }).split(
    '\n',
  );
  const own = rows.filter((row) => row.includes(built('testing/stateful-server.js')));
  return (own.reduce((sum, row) => sum + Number.parseInt(row, 10), 0) * 1024) / 1e6;
}

async function medianMs(
  people: string[],
  call: (person: string) => Promise<void>,
): Promise<number> {
  return median(await timeEach(people.length, (turn) => call(people[turn] as string), AT_ONCE));
}

function expectText({ result, error }: Call, text: string): void {
  const { text: got } = (result?.structuredContent ?? {}) as { text?: string };
  if (got !== text) throw new Error(`${text} was given ${got ?? error?.why}`);
}

/** Each caller saves its name in its session. The latest callers must then read their own back. */
export async function measureCallers(
  { operator, agent, residentMegabytes }: Toolgate,
  scaled: (count: number) => number,
): Promise<void> {
  const server = await startHttpToolServer({ generation: 'legacy', isStateful: true });
  onCleanUp(server.stop);
  const command = { command: process.execPath, args: [built('testing/stateful-server.js')] };
  const connections = [
    roomyConnection('http', { url: server.url }),
    roomyConnection('command', command),
  ];
  let named = 0;

  for (const { connection, callers } of ROUNDS) {
    named = Math.max(named, scaled(callers));
    await operator.run(applyConfig, {
      config: { ...withPeople(peopleUpTo(named)), connections },
    });
    const megabytesBefore = residentMegabytes();
    const people = peopleUpTo(scaled(callers));
    async function callAs(person: string, tool: string, args = {}): Promise<void> {
      const call = await agent.call(`${connection}__${tool}`, args, { onBehalfOf: person });
      expectText(call.status === 'running' ? await agent.wait(call) : call, person);
    }
    const firstMs = await medianMs(people, (text) => callAs(text, 'save_text', { text }));
    const latest = people.slice(connection === 'http' ? -1000 : -50);
    const laterMs = await medianMs(latest, (person) => callAs(person, 'get_text'));
    const held =
      connection === 'http'
        ? `${server.countSessions()} sessions`
        : `processes ${Math.round(commandMegabytes())} MB`;
    console.log(
      `${people.length} callers of ${connection}: first call ${Math.round(firstMs)} ms, later ` +
        `${Math.round(laterMs)} ms; Toolgate from ${Math.round(megabytesBefore)} to ` +
        `${Math.round(residentMegabytes())} MB; ${held}`,
    );
  }
}
