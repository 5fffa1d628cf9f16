import { readdirSync, readFileSync } from 'node:fs';
import { approve } from '@toolgate/contracts/approval';
import { getActivity } from '@toolgate/contracts/audit';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import { HOUR_MS } from '@toolgate/contracts/common';
import {
  acceptTool,
  CONNECTIONS,
  getConnection,
  refreshConnection,
  reviewTool,
  TOOLS,
} from '@toolgate/contracts/connector';
import { ErrorCode, type Problem } from '@toolgate/contracts/errors';
import { checkCall, getCall, type CheckOutcome } from '@toolgate/contracts/gateway';
import {
  acceptSuggestion,
  AUTONOMY,
  PERSONAL_MODES,
  revokeAutonomy,
  setPersonalMode,
} from '@toolgate/contracts/policy';
import { AGENTS, PEOPLE } from '@toolgate/contracts/workspace';
import { digestArguments } from '@toolgate/service';
import { openBackstage, seedCalls, waitFor, type Backstage } from '@toolgate/testing';
import fc from 'fast-check';
import type { Attempt } from '../../../src/decision/situation';
import { WAIT_CHECKS } from '../../../src/decision/waits';
import { inMemory, NOW, type InMemory } from '../../support/in-memory';
import { outcomeOf, useToolgate, type Running } from '../running';
import type { World } from '../../support/world';
import { anyWorld, PROBES } from '../../support/decision/arbitraries';
import { GRANTS } from './autonomy';
import { ORDER } from './order';
import { REFUSALS } from './refusals';
import { Row, type Given } from './row';
import { RUNS, WAITS } from './waits-and-runs';

const ROWS = [...REFUSALS, ...ORDER, ...WAITS, ...RUNS, ...GRANTS].map((row) => Row.parse(row));
const STATUS: Record<string, string> = { run: 'succeeded', wait: 'awaiting_approval' };
const NOTES = { id: 'notes' };

interface Staging {
  inMemory(memory: InMemory, row: Row, moment: Partial<Attempt>): void;
  running(running: Running, row: Row): Promise<unknown>;
}

let backstage: Backstage;

const grantOf = ({ tool }: Row) => ({ id: 'aide', tool: `notes__${tool}` });

async function earn({ id, apply, as }: Running, row: Row) {
  const tools = { [row.tool]: { risks: [] } };
  await apply({ workspace: { email: { hold: false } }, connection: { tools } });
  const { fingerprint } = await as('boss').run(reviewTool, { ...NOTES, upstream_name: row.tool });
  const approved = Array.from({ length: 111 }, (_, index) => ({
    agent: 'aide',
    tool: grantOf(row).tool,
    json: JSON.stringify(row.arguments),
    received_at: Date.now() - (index + 1) * HOUR_MS,
    fields: { decision: 'wait', fingerprint, answer: { by: 'boss', at: NOW } },
  }));
  await seedCalls(backstage.database, id, approved);
  await as('boss').run(acceptSuggestion, grantOf(row));
  await apply(worldOf(row));
}

const STAGINGS: Record<Given, Staging> = {
  redefined: {
    inMemory: (memory, { tool }) => memory.set(TOOLS, `notes/${tool}`, { fingerprint: 'second' }),
    running({ server, as }, { tool }) {
      server.setTools([{ name: tool, description: 'New.', inputSchema: { type: 'object' } }]);
      return as('boss').run(refreshConnection, NOTES);
    },
  },
  accepted: {
    inMemory: (memory, { tool }) =>
      memory.set(TOOLS, `notes/${tool}`, { accepted_fingerprint: 'second' }),
    async running({ as }, row) {
      const tool = { ...NOTES, upstream_name: row.tool };
      const { fingerprint } = await as('boss').run(reviewTool, tool);
      await as('boss').run(acceptTool, { ...tool, fingerprint });
    },
  },
  earned: { inMemory: (memory, { tool }) => memory.grant(tool), running: earn },
  revoked: {
    inMemory: (memory, row) =>
      memory.set(AUTONOMY, `aide/${grantOf(row).tool}`, { grant: undefined }),
    running: ({ as }, row) => as('deputy').run(revokeAutonomy, grantOf(row)),
  },
  reconnected: {
    inMemory: (memory) => memory.set(CONNECTIONS, 'notes', { revision: 'second' }),
    running: ({ apply }, row) => apply(worldOf(row), { headers: { 'X-Account': 'another' } }),
  },
  down: {
    inMemory: (memory) => memory.set(CONNECTIONS, 'notes', { status: 'failed' }),
    async running({ server, as }) {
      await server.stop();
      await waitFor(
        async () => (await as('boss').run(refreshConnection, NOTES)).status === 'failed',
      );
    },
  },
  paused: {
    inMemory: (memory) =>
      memory.set(CONNECTIONS, 'notes', { paused_until: new Date(NOW + 1).toISOString() }),
    running: ({ as, call }) =>
      waitFor(async () => {
        await call('get_crash');
        return (await as('boss').run(getConnection, NOTES)).status === 'paused';
      }),
  },
  never_signed_in: {
    inMemory: (memory) =>
      memory.set(CONNECTIONS, 'notes', { sign_in: 'shared', status: 'awaiting_sign_in' }),
    running: ({ apply }, row) => apply(worldOf(row), { oauth: {} }),
  },
  one_call_made: {
    inMemory(memory, _row, moment) {
      const subject = memory.get(AGENTS, 'aide')?.limits.per_day
        ? 'agents.aide'
        : 'connections.notes';
      moment.reachedLimit = { setting: `${subject}.limits.per_day`, why: 'Full.', until: NOW + 1 };
    },
    running: ({ call }) => call('get_echo'),
  },
};

function requestOf({ tool, arguments: args, on_behalf_of }: Row) {
  return { tool: `notes__${tool}`, arguments: args, on_behalf_of };
}

function summaryOf(explained: { verdict: string; error?: Problem; checks: CheckOutcome[] }) {
  const deciding = explained.checks.filter(({ outcome }) => outcome === explained.verdict);
  return {
    want: explained.error?.code ?? explained.verdict,
    by: deciding.map((one) => one.setting),
  };
}

function worldOf({ workspace, agent, teams, connection }: Row): World {
  return { workspace, agent, teams, connection };
}

function stageInMemory(row: Row) {
  const memory = inMemory(worldOf(row));
  const moment: Partial<Attempt> = {};
  const { tool } = requestOf(row);
  if (row.personal_mode) {
    memory.set(PERSONAL_MODES, `clerk/${tool}`, { person: 'clerk', tool, mode: row.personal_mode });
  }
  for (const given of row.given) STAGINGS[given].inMemory(memory, row, moment);
  return { memory, explained: memory.judge(requestOf(row), moment) };
}

describe('the table', () => {
  it('has a row for each code that the decision refuses with', () => {
    const folder = new URL('../../../src/decision/', import.meta.url);
    const source = readdirSync(folder)
      .map((file) => readFileSync(new URL(file, folder), 'utf8'))
      .join('');
    const decisionCodes = ErrorCode.options.filter((code) => source.includes(`'${code}'`));
    const wanted = ROWS.flatMap(({ want, later }) => [want, later?.want]);
    expect(decisionCodes).toContain('agent_off');
    expect(decisionCodes.filter((code) => !wanted.includes(code))).toEqual([]);
  });

  it('has a row in which each reason to wait stands alone', () => {
    const alone = ROWS.filter(({ want, by }) => want === 'wait' && by.length === 1).map(
      (row) => stageInMemory(row).explained.checks.find(({ outcome }) => outcome === 'wait')?.check,
    );
    expect(new Set(alone)).toEqual(new Set(WAIT_CHECKS.map(({ name }) => name)));
  });
});

describe('the function', () => {
  it.each(ROWS)('$want: $name', (row) => {
    const { memory, explained } = stageInMemory(row);
    expect(summaryOf(explained)).toEqual({ want: row.want, by: row.by });
    // The approval service keeps the queue, so the function knows nothing of its length.
    if (row.later === undefined || row.later.after === 'another_proposal') return;

    const approved = {
      by: 'boss',
      at: NOW,
      approval_id: 'one',
      fingerprint: row.later.after === 'approval' ? 'first' : 'older',
      revision: 'first',
      arguments_digest: digestArguments(JSON.stringify(row.arguments)),
      edited: false,
    };
    const approval = { approved, approver: memory.get(PEOPLE, 'boss') };
    expect(summaryOf(memory.judge(requestOf(row), { approval })).want).toBe(row.later.want);
  });
});

async function followUp(running: Running, row: Row, call: Call): Promise<Call> {
  const { as } = running;
  if (row.later?.after === 'another_proposal') return running.call(row.tool, { text: 'More' });
  if (row.later?.after === 'approval_of_old_definition') {
    await STAGINGS.redefined.running(running, row);
    await STAGINGS.accepted.running(running, row);
  }
  await as('boss').run(approve, { id: call.approval?.id as string });
  return waitFor(async () => {
    const now = await as('aide').run(getCall, { id: call.id, wait: 5 });
    return hasEnded(now.status) && now;
  });
}

describe('the running system', () => {
  const { open, toolgate } = useToolgate();
  beforeAll(async () => void (backstage = await openBackstage(toolgate().env)));
  afterAll(() => backstage.close());

  it.each(ROWS)('$want: $name', async (row) => {
    const running = await open(worldOf(row));
    const { as, server } = running;
    const request = requestOf(row);
    if (row.personal_mode) {
      await as('clerk').run(setPersonalMode, { tool: request.tool, mode: row.personal_mode });
    }
    for (const given of row.given) await STAGINGS[given].running(running, row);
    server.calls.length = 0;
    const sentIf = (want: string) =>
      want === 'run' ? [{ name: row.tool, arguments: row.arguments }] : [];

    const explained = await as('aide').run(checkCall, request);
    expect(summaryOf(explained)).toEqual({ want: row.want, by: row.by });

    const call = await running.call(row.tool, row.arguments, { person: row.on_behalf_of });
    expect(outcomeOf(call)).toBe(STATUS[row.want] ?? row.want);
    await waitFor(async () => {
      const record = await as('boss').run(getActivity, { id: call.id });
      expect(record).toMatchObject({
        agent: 'aide',
        tool: request.tool,
        decision: explained.verdict,
        status: call.status,
      });
      expect(record.error?.code).toBe(call.error?.code);
      return true;
    });
    expect(server.calls).toEqual(sentIf(row.want));

    if (row.later === undefined) return;
    const { want } = row.later;
    expect(outcomeOf(await followUp(running, row, call))).toBe(STATUS[want] ?? want);
    expect(server.calls).toEqual(sentIf(want));
  });

  it('explains and decides as the function does, whatever the settings', async () => {
    const probes = fc.array(fc.constantFrom(...PROBES), { minLength: 8, maxLength: 8 });
    const property = fc.asyncProperty(anyWorld, probes, async (world, requests) => {
      const running = await open(world);
      for (const request of requests) {
        const expected = summaryOf(inMemory(world).judge(request));
        expect(summaryOf(await running.as('aide').run(checkCall, request))).toEqual(expected);
        const name = request.tool.replace('notes__', '');
        const person = request.on_behalf_of;
        const outcome = await running.outcome(name, request.arguments, { person });
        expect(outcome).toBe(STATUS[expected.want] ?? expected.want);
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 8, endOnFailure: true });
  });
});
