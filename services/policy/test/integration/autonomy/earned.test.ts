import { approve, decline } from '@toolgate/contracts/approval';
import { flagCall, getActivity, listAudit } from '@toolgate/contracts/audit';
import type { Call } from '@toolgate/contracts/calls';
import { acceptTools, refreshConnection } from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import { getGuidePage, whoami } from '@toolgate/contracts/guide-generator';
import {
  acceptSuggestion,
  listConnectionTools,
  listSuggestions,
  listTrackRecords,
  listUnusedTools,
  removeUnusedTools,
  revokeAutonomy,
} from '@toolgate/contracts/policy';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { createAgent, removeAgent } from '@toolgate/contracts/workspace';
import {
  openBackstage,
  seedCalls,
  type SeededCall,
  waitFor,
  type Backstage,
} from '@toolgate/testing';
import { failsWith, useToolgate, type Running } from '../running';

const { open, toolgate } = useToolgate();
let backstage: Backstage;
beforeAll(async () => void (backstage = await openBackstage(toolgate().env)));
afterAll(() => backstage.close());

const NOTE = { text: 'Hello' };
const ROOMY = {
  limits: { per_minute: 10_000 },
  tools: { '*': {}, get_error: { permission: 'write' as const } },
};
const ofAide = (name: string) => ({ id: 'aide', tool: `notes__${name}` });

async function trackOf({ as }: Running, name = 'save_note') {
  const { items } = await as('deputy').run(listTrackRecords, { id: 'aide' });
  return items.find(({ tool }) => tool === `notes__${name}`);
}

async function answer({ as }: Running, call: Call, how = approve, body = {}) {
  await as('boss').run(how, { id: call.approval?.id as string, ...body });
  await as('aide').run(getCall, { id: call.id, wait: 20 });
}

/** One real approval, and 119 like it from the days before. */
async function addRecord(running: Running, name: string) {
  const call = await running.call(name, NOTE);
  await answer(running, call);
  const real = await backstage.database
    .collection('audit_calls')
    .findOne({ workspace: running.id });
  const past = (index: number): SeededCall => ({
    agent: 'aide',
    tool: call.tool,
    json: JSON.stringify(NOTE),
    received_at: Date.now() - (index + 1) * 3_600_000,
    fields: { decision: 'wait', fingerprint: real?.fingerprint, answer: real?.answer },
  });
  await seedCalls(
    backstage.database,
    running.id,
    Array.from({ length: 119 }, (_, index) => past(index)),
  );
}

async function withRecord(name = 'save_note') {
  const running = await open({ connection: ROOMY });
  await addRecord(running, name);
  return running;
}

async function granted(name = 'save_note') {
  const running = await withRecord(name);
  await running.as('boss').run(acceptSuggestion, ofAide(name));
  return running;
}

it('keeps count of what became of each proposal', async () => {
  const running = await open({ connection: ROOMY });
  const propose = (text: string) => running.call('save_note', { text });
  await answer(running, await propose('a'));
  await answer(running, await propose('b'), approve, { arguments: { text: 'better' } });
  await answer(running, await propose('c'), decline as never);
  const flagged = await propose('d');
  await expect(running.as('boss').run(flagCall, { id: flagged.id })).rejects.toMatchObject(
    failsWith('conflict'),
  );
  await answer(running, flagged);
  await running.as('boss').run(flagCall, { id: flagged.id });

  expect(await trackOf(running)).toMatchObject({
    state: 'not_yet',
    proposals: { approved: 1, edited: 1, declined: 1, flagged: 1, lapsed: 0, failed: 0 },
  });
  await expect(running.as('boss').run(acceptSuggestion, ofAide('save_note'))).rejects.toMatchObject(
    failsWith('conflict'),
  );
});

it('is earned for the calls of a read that save a file, and plain reads do not end it', async () => {
  const running = await open({ connection: ROOMY });
  const { as, server } = running;
  const properties = { text: { description: 'Path of the file to save the page to.' } };
  server.setTools([{ name: 'get_page', inputSchema: { type: 'object', properties } }]);
  await as('boss').run(refreshConnection, { id: 'notes' });
  const { items } = await as('boss').run(listConnectionTools, { id: 'notes', limit: 100 });
  const { upstream_name, fingerprint } = items.find(({ name }) => name === 'notes__get_page');
  await as('boss').run(acceptTools, { id: 'notes', tools: [{ upstream_name, fingerprint }] });
  await addRecord(running, 'get_page');
  await as('boss').run(acceptSuggestion, ofAide('get_page'));

  expect(await running.outcome('get_page', { other: 1 })).toBe('succeeded');
  expect(await running.outcome('get_page', NOTE)).toBe('succeeded');
  expect(await running.outcome('get_page', { ...NOTE, other: 1 })).toBe('awaiting_approval');
  expect(await trackOf(running, 'get_page')).toMatchObject({ ended: { cause: 'arguments' } });
});

it('suggests with evidence, lets only an owner accept, and tells the agent', async () => {
  const running = await withRecord();
  const { as } = running;
  const { items } = await as('deputy').run(listSuggestions, {});
  expect(items).toMatchObject([
    {
      agent: 'aide',
      proposals: { approved: 120 },
      replay: { changed: 120, changes: [{ from: 'wait', to: 'run' }] },
    },
  ]);
  await expect(as('deputy').run(acceptSuggestion, ofAide('save_note'))).rejects.toMatchObject(
    failsWith('forbidden'),
  );
  await as('boss').run(acceptSuggestion, ofAide('save_note'));

  expect(await running.outcome('save_note', { text: 'Other' })).toBe('succeeded');
  expect(await running.outcome('save_hang')).toBe('awaiting_approval');
  const { apps } = await as('aide').run(whoami, {});
  expect(apps[0]?.has.filter(({ earned }) => earned)).toMatchObject([
    { name: 'notes__save_note', waits: 'never' },
  ]);

  await as('deputy').run(revokeAutonomy, ofAide('save_note'));
  expect(await running.outcome('save_note', NOTE)).toBe('awaiting_approval');
  expect(await trackOf(running)).toMatchObject({ state: 'not_yet', ended: { cause: 'revoked' } });
  await waitFor(async () => {
    const actions = (await as('boss').run(listAudit, {})).items.map(({ action }) => action);
    return actions.includes('autonomy.granted') && actions.includes('autonomy.ended');
  });
});

it('never suggests a risky tool', async () => {
  const running = await withRecord('delete_note');
  expect(await trackOf(running, 'delete_note')).toMatchObject({ state: 'never' });
  await expect(
    running.as('boss').run(acceptSuggestion, ofAide('delete_note')),
  ).rejects.toMatchObject(failsWith('conflict'));
});

describe('a grant ends', () => {
  it('when a person flags a call', async () => {
    const running = await granted();
    const { id } = await running.call('save_note', NOTE);
    await expect(running.as('clerk').run(flagCall, { id })).rejects.toMatchObject(
      failsWith('not_found'),
    );
    expect(await running.as('deputy').run(flagCall, { id })).toMatchObject({
      ended_autonomy: true,
    });
    expect(await running.outcome('save_note', NOTE)).toBe('awaiting_approval');
    expect((await running.as('boss').run(getActivity, { id })).flagged?.by).toBe('deputy');

    const why = 'A person flagged one of its calls as wrong.';
    const { apps } = await running.as('aide').run(whoami, {});
    expect(apps[0]?.has.filter(({ no_longer_earned }) => no_longer_earned)).toMatchObject([
      { name: 'notes__save_note', waits: 'always', no_longer_earned: why },
    ]);
    const { markdown } = await running.as('aide').run(getGuidePage, { page: 'app-notes' });
    expect(markdown).toContain(`waits for approval (no longer earned: ${why})`);
  });

  it('before a call with a new kind of argument runs', async () => {
    const running = await granted();
    const call = await running.call('save_note', { ...NOTE, overwrite: true });
    expect(call.status).toBe('awaiting_approval');
    expect((await trackOf(running))?.ended).toMatchObject({ cause: 'arguments', call_id: call.id });
  });

  it('which a check foresees, without ending it', async () => {
    const running = await granted();
    const verdictFor = async (args) =>
      (await running.as('aide').run('checks.create', { tool: 'notes__save_note', arguments: args }))
        .verdict;
    expect(await verdictFor({ ...NOTE, overwrite: true })).toBe('wait');
    expect(await verdictFor(NOTE)).toBe('run');
    expect(await running.outcome('save_note', NOTE)).toBe('succeeded');
  });

  it('before a burst passes the hourly bound', async () => {
    const running = await granted();
    const burst = Array.from({ length: 45 }, (_, index) =>
      running.outcome('save_note', { text: `n${index}` }),
    );
    const ran = (await Promise.all(burst)).filter((outcome) => outcome === 'succeeded');
    expect((await trackOf(running))?.ended?.cause).toBe('rate');
    // Twice the bound of 20, if the clock's hour turned during the burst.
    expect(ran.length).toBeGreaterThanOrEqual(20);
    expect(ran.length).toBeLessThanOrEqual(40);
  });

  it('after the tool has rejected three calls', async () => {
    const running = await withRecord('get_error');
    const calls = backstage.database.collection('audit_calls');
    await calls.deleteMany({ workspace: running.id, status: 'failed' });
    await running.as('boss').run(acceptSuggestion, ofAide('get_error'));
    const [verdicts, outcomes] = [[], []];
    const request = { tool: 'notes__get_error', arguments: NOTE };
    for (let count = 0; count < 4; count += 1) {
      verdicts.push((await running.as('aide').run('checks.create', request)).verdict);
      outcomes.push(await running.outcome('get_error', NOTE));
    }
    expect(verdicts).toEqual(['run', 'run', 'run', 'wait']);
    expect(outcomes).toEqual(['failed', 'failed', 'failed', 'awaiting_approval']);
  });

  it('when the definition changes, and the record starts anew', async () => {
    const running = await granted();
    running.server.setTools([
      { name: 'save_note', description: 'New.', inputSchema: { type: 'object' } },
    ]);
    await running.as('boss').run(refreshConnection, { id: 'notes' });
    await waitFor(async () => (await trackOf(running))?.ended?.cause === 'definition');
    expect((await trackOf(running))?.proposals.approved).toBe(0);
  });

  it('when its connection is given another account, and the record stays', async () => {
    const running = await granted();
    await running.apply({ connection: ROOMY }, { headers: { 'X-Account': 'live' } });
    expect(await running.outcome('save_note', NOTE)).toBe('awaiting_approval');
    await waitFor(async () => (await trackOf(running))?.ended?.cause === 'connection');
    expect(await trackOf(running)).toMatchObject({
      state: 'not_yet',
      proposals: { approved: 120 },
    });
  });

  it('with its connection, and a new one of that id inherits nothing', async () => {
    const running = await granted();
    await running.as('boss').run('connections.remove', { id: 'notes' });
    await running.apply({ connection: ROOMY }, { headers: { 'X-Account': 'live' } });
    await running
      .as('boss')
      .run('connections.tools.update', { id: 'notes', upstream_name: '*', enabled: true });
    expect(await running.outcome('save_note', NOTE)).toBe('awaiting_approval');
    await waitFor(async () => (await trackOf(running))?.ended?.cause === 'removed');
    expect((await trackOf(running))?.proposals.approved).toBe(0);
  });

  it('with its agent, and a new agent of that id inherits nothing', async () => {
    const running = await granted();
    await running.as('boss').run(removeAgent, { id: 'aide' });
    await running.as('boss').run(createAgent, { id: 'aide' });
    await waitFor(async () => {
      const track = await trackOf(running);
      return track?.ended?.cause === 'removed' && track.proposals.approved === 0;
    });
  });
});

it('lists the tools that were idle for 30 days, and takes them away in one step', async () => {
  const running = await open({ connection: { tools: { get_echo: {}, get_env: {} } } });
  const admin = running.as('deputy');
  await running.call('get_echo');
  expect((await admin.run(listUnusedTools, { id: 'aide' })).items).toEqual([]);

  const old = { agent: 'aide', tool: 'notes__get_env', received_at: Date.now() - 31 * DAY_MS };
  await seedCalls(backstage.database, running.id, [old]);
  expect((await admin.run(listUnusedTools, { id: 'aide' })).items).toMatchObject([
    { name: old.tool },
  ]);
  expect(await admin.run(removeUnusedTools, { id: 'aide' })).toEqual({ removed: [old.tool] });
  expect(await running.outcome('get_env')).toBe('out_of_scope');
  expect(await running.outcome('get_echo')).toBe('succeeded');
});
