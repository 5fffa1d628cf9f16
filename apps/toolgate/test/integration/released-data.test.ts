// Each sample in test/data was written by a release, with released-data/write-sample.ts. They are
// committed, since a clone may lack the history and the packages to build that release from.
// The keys in them guard nothing else.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ToolgateClient } from '@toolgate/client';
import { secretOf, temporaryDirectory, waitFor } from '@toolgate/testing';
import { start, stopEverything, toolgate as command } from './command';
import { loadDump, postponeDeadlines, renewBodies, withDatabase } from './released-data/servers';
import { clientsAt } from './released-data/workspace';

const SAMPLES = fileURLToPath(new URL('../data', import.meta.url));
const names = readdirSync(SAMPLES).filter((name) => name.endsWith('.tar.gz'));
const cases = names.flatMap((name) => ['data directory', 'backup'].map((form) => [form, name]));

describe.each(cases)('the %s in %s', (form, name) => {
  const folder = temporaryDirectory();
  const dataDir = join(folder, '.toolgate');
  let facts, url: string;
  const as = (id: string) => clientsAt(url)(id);
  const ada = () => as('ada');
  const statusFor = async (key: string) =>
    (await fetch(`${url}/v1/tools`, { headers: { authorization: `Bearer ${key}` } })).status;

  function timesSent(text: string): number {
    const log = join(folder, 'bin/notes-server.log');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n') : [];
    return lines.filter((line) => line === text).length;
  }

  beforeAll(async () => {
    execFileSync('tar', ['--no-same-owner', '-xzf', join(SAMPLES, name), '-C', folder]);
    facts = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8'));
    if (form === 'backup') {
      for (const server of ['nats', 'mongodb']) rmSync(join(dataDir, server), { recursive: true });
      const restored = await command(['restore', 'toolgate.backup', '--keep-keys'], {
        cwd: folder,
      });
      expect(restored).toMatchObject({ code: 0 });
    } else {
      await renewBodies(dataDir);
    }
    await withDatabase(dataDir, async (db) => {
      if (form === 'data directory') await loadDump(dataDir, db);
      await postponeDeadlines(db, facts.writtenAt);
    });
    const PATH = [join(folder, 'bin'), process.env.PATH].join(delimiter);
    ({ url } = await start(folder, [], { PATH, TOOLGATE_OPERATOR_KEY: secretOf('operator') }));
  }, 240_000);

  afterAll(stopEverything);

  test('takes the same configuration again, and issues nothing new', async () => {
    const { issued } = await as('operator').run('config.apply', facts.application);
    expect(issued).toEqual([]);
  });

  test('gives the replies that the release gave about settings, documents and calls', async () => {
    expect.hasAssertions();
    for (const { operation, input, reply } of facts.replies) {
      const now = JSON.stringify(await ada().run(operation, input)).replaceAll(url, '{url}');
      expect({ [operation]: JSON.parse(now) }).toMatchObject({ [operation]: reply });
    }
  });

  test('lets in its keys and passwords, and not the key that was revoked', async () => {
    expect([await statusFor(facts.key), await statusFor(facts.revokedKey)]).toEqual([200, 401]);
    const body = JSON.stringify({ email: 'ada@example.com', password: facts.password });
    const headers = { origin: url };
    expect((await fetch(`${url}/v1/session`, { method: 'POST', body, headers })).ok).toBe(true);
  });

  test('opens the sealed secret that its server needs, and applies its rules', async () => {
    const agent = new ToolgateClient({ url, token: facts.key });
    await waitFor(async () => (await agent.call('notes__get_note', { text: 'Read' })).result);
    const forbidden = await agent.call('notes__save_note', { text: 'Forbidden still' });
    expect(forbidden.status).toBe('refused');
  });

  test('has its credits, and searches its documents', async () => {
    const spend = await ada().run('billing.spend', {});
    expect(spend).toMatchObject({ credits_micros: 5_999_100, reserved_micros: 0 });
    const { result } = await as('proven').call('wiki__search', { query: 'refunds' });
    expect(JSON.stringify(result)).toContain('Refunds take five days.');
  });

  test('answers a repeated idempotency key with the first call', async () => {
    const { id, text, idempotencyKey } = facts.keyed;
    const repeat = await as('proven').call('notes__save_note', { text }, { idempotencyKey });
    expect([repeat.id, repeat.status, timesSent(text)]).toEqual([id, 'succeeded', 0]);
  });

  test('runs its pending proposal once, when it is approved', async () => {
    const { id, approvalId, text } = facts.pending;
    expect(timesSent(text)).toBe(0);
    await ada().run('approvals.approve', { id: approvalId });
    expect((await as('novice').wait(id)).status).toBe('succeeded');
    expect(timesSent(text)).toBe(1);
  });

  test('starts a run for a new signed event, and none for one that it has seen', async () => {
    for (const event of [facts.events.seen, facts.events.unseen]) {
      expect((await fetch(`${url}/v1/hooks/acme/hook`, event)).status).toBe(200);
    }
    await waitFor(async () => (await ada().run('workflows.runs.list', {})).items.length > 1);
    expect((await ada().run('triggers.events', { id: 'hook' })).items).toHaveLength(2);
  });

  const run = () => ada().run('workflows.runs.get', { id: facts.run.id });

  if (form === 'backup') {
    test('fails its waiting workflow run, as any restore does', async () => {
      await waitFor(async () => (await run()).status === 'failed');
      expect((await run()).error.code).toBe('outcome_unknown');
    });
  } else {
    test('finishes its waiting workflow run', async () => {
      await ada().run('approvals.approve', { id: facts.run.approvalId });
      await waitFor(async () => (await run()).status === 'succeeded');
      expect(['Before, first step', 'Before, second step'].map(timesSent)).toEqual([1, 1]);
    });

    test('records the call and the change that audit had not read', async () => {
      const { id, text } = facts.unrecorded;
      const call = await as('proven').run('calls.get', { id });
      expect(call).toMatchObject({ status: 'succeeded', result: { content: [{ text }] } });
      const { items } = await ada().run('audit.list', { action: 'agent.created' });
      expect(items.map(({ target }) => target)).toContain('latecomer');
    });

    test('ends the overdue calls that approval and the connector had not read', async () => {
      const expired = async () => (await ada().run('activity.list', { status: 'expired' })).items;
      await waitFor(async () => (await expired()).length > 1);
      const endings = (await expired()).map(({ agent, error }) => `${agent} ${error.code}`);
      expect(endings.sort()).toEqual(['aide lapsed', 'proven expired']);
      expect(['Never proposed', 'Never sent'].map(timesSent)).toEqual([0, 0]);
    });
  }

  test('has an audit log that verifies, and still holds the checkpoint that was kept', async () => {
    expect(await ada().run('audit.verify', { expect: facts.auditMark })).toMatchObject({
      valid: true,
    });
  });
});
