import { approve } from '@toolgate/contracts/approval';
import { getActivity } from '@toolgate/contracts/audit';
import { hasEnded, type Call } from '@toolgate/contracts/calls';
import {
  acceptTool,
  getConnection,
  refreshConnection,
  reviewTool,
} from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import {
  acceptSuggestion,
  checkCall,
  revokeAutonomy,
  setPersonalMode,
} from '@toolgate/contracts/policy';
import { HOUR_MS } from '@toolgate/contracts/primitives';
import { openBackstage, seedCalls, waitFor, type Backstage } from '@toolgate/testing';
import fc from 'fast-check';
import { anyWorld, PROBES } from '../support/decision/arbitraries';
import type { Given, Row } from '../support/decision/row';
import { requestOf, ROWS, summaryOf, worldOf } from '../support/decision/table';
import { inMemory, NOW } from '../support/in-memory';
import { outcomeOf, useToolgate, type Running } from './running';

const STATUS: Record<string, string> = { run: 'succeeded', wait: 'awaiting_approval' };
const NOTES = { id: 'notes' };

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

const STAGINGS: Record<Given, (running: Running, row: Row) => Promise<unknown>> = {
  redefined({ server, as }, { tool }) {
    server.setTools([{ name: tool, description: 'New.', inputSchema: { type: 'object' } }]);
    return as('boss').run(refreshConnection, NOTES);
  },
  async accepted({ as }, row) {
    const tool = { ...NOTES, upstream_name: row.tool };
    const { fingerprint } = await as('boss').run(reviewTool, tool);
    await as('boss').run(acceptTool, { ...tool, fingerprint });
  },
  earned: earn,
  revoked: ({ as }, row) => as('deputy').run(revokeAutonomy, grantOf(row)),
  reconnected: ({ apply }, row) => apply(worldOf(row), { headers: { 'X-Account': 'another' } }),
  async down({ server, as }) {
    await server.stop();
    await waitFor(async () => (await as('boss').run(refreshConnection, NOTES)).status === 'failed');
  },
  paused: ({ as, call }) =>
    waitFor(async () => {
      await call('get_crash');
      return (await as('boss').run(getConnection, NOTES)).status === 'paused';
    }),
  never_signed_in: ({ apply }, row) => apply(worldOf(row), { oauth: {} }),
  one_call_made: ({ call }) => call('get_echo'),
};

async function followUp(running: Running, row: Row, call: Call): Promise<Call> {
  const { as } = running;
  if (row.later?.after === 'another_proposal') return running.call(row.tool, { text: 'More' });
  if (row.later?.after === 'approval_of_old_definition') {
    await STAGINGS.redefined(running, row);
    await STAGINGS.accepted(running, row);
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
    for (const given of row.given) await STAGINGS[given](running, row);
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
