import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningMongoUrl } from '@toolgate/servers';
import { connectDatabase } from '@toolgate/service';
import {
  openBackstage,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
} from '@toolgate/testing';
import { verifyExport } from '@toolgate/audit';
import { start, stopEverything, toolgate } from './command';

let world, backstage, as;
const folder = temporaryDirectory();

beforeAll(async () => {
  world = await startScriptedToolgate();
  as = world.as;
  backstage = await openBackstage(world.toolgate.env);
});

afterAll(async () => {
  await stopEverything();
  await backstage.close();
  await world.stop();
});

async function fetchText(path, person = 'ada') {
  const headers = { authorization: `Bearer ${secretOf(person)}` };
  const response = await fetch(world.toolgate.url + path, { headers });
  expect(response.status).toBe(200);
  return response.text();
}
const idsIn = (text) => text.match(/call_[0-9a-z]{24}/g) ?? [];

test('activity exports follow the list’s filters and sight, and hold no arguments', async () => {
  const own = await as('aide').call('notes__get_echo', { text: 'private' });
  const other = await as('proven').call('notes__get_echo', { text: 'private' });
  const refused = await as('proven').call('notes__nothing');
  const found = async (query, person?) =>
    idsIn(await fetchText(`/v1/activity/export.${query}`, person));

  expect(await found('csv')).toEqual([refused.id, other.id, own.id]);
  expect(await found('jsonl?tool=notes__get_echo&since=2020-01-01')).toEqual([other.id, own.id]);
  expect(await found('csv?status=succeeded&agent=proven&connection=notes')).toEqual([other.id]);
  expect(await found('csv?status=refused')).toEqual([refused.id]);
  expect(await found('csv?until=2020-01-01')).toEqual([]);
  expect(await found('csv', 'cleo')).toEqual([own.id]);
  expect(idsIn(await fetchText('/v1/audit/export.csv?action=call.refused'))).toEqual([refused.id]);
  for (const path of ['activity/export.jsonl', 'audit/export.jsonl', 'audit/export.csv']) {
    expect(await fetchText(`/v1/${path}`)).not.toContain('private');
  }
});

test('erasing a call removes every copy of its arguments, and is audited', async () => {
  const call = await as('aide').call('notes__save_note', { text: 'forget-me' });
  const erase = (person) => as(person).run('activity.erase', { id: call.id });
  await expect(erase('cleo')).rejects.toMatchObject({ problem: { code: 'conflict' } });
  await as('cleo').answer(call.approval.id, 'approve');
  await world.ended('aide', call);
  await expect(erase('ben')).rejects.toMatchObject({ problem: { code: 'forbidden' } });
  await expect(erase('dan')).rejects.toMatchObject({ problem: { code: 'not_found' } });
  await erase('cleo');

  const pages = await backstage.database.collection('audit_bodies').find().toArray();
  const kept = pages.map(({ data }) => data.toString()).join();
  expect(kept).toContain('private');
  expect(kept).not.toContain('forget-me');
  expect(await as('cleo').run('approvals.get', { id: call.approval.id })).not.toHaveProperty(
    'arguments',
  );
  const { items } = await as('ada').run('audit.list', { action: 'call.erased' });
  expect(items).toMatchObject([{ actor: { id: 'cleo' }, target: call.id }]);
});

test('an export verifies offline, and not once it is changed or cut', async () => {
  const { mark } = await as('ada').run('audit.checkpoint', {});
  await as('proven').call('notes__get_echo');
  const { public_key: publicKey } = await as('ada').run('audit.key', {});
  const login = ['--url', world.toolgate.url, '--token', secretOf('ada')];
  const { stdout, stderr } = await toolgate(['audit', 'export', 'jsonl', ...login]);
  expect(stderr).toBe('');
  writeFileSync(join(folder, 'log'), `\uFEFF${stdout.replaceAll('\n', '\r\n')}`);
  const flags = ['--public-key', publicKey, '--expect', mark];
  expect(await toolgate(['audit', 'verify-export', 'log', ...flags], { cwd: folder })).toEqual({
    code: 0,
    stdout: expect.stringContaining('acme'),
    stderr: '',
  });

  const lines = stdout.trimEnd().split('\n');
  const forgeries = [
    lines.with(2, lines[2].replace('"at":1', '"at":2')),
    lines.toSpliced(2, 1),
    lines.toSpliced(2, 2, lines[3], lines[2]),
    lines.slice(0, -1),
    lines.slice(1),
    lines.filter((line) => !line.startsWith('{"checkpoint')),
  ];
  for (const forged of forgeries) {
    expect(await verifyExport(forged, { publicKey })).toMatchObject({ valid: false });
  }
  expect((await verifyExport(lines, { publicKey: '1'.repeat(64) })).valid).toBe(false);
  expect((await verifyExport(lines, { publicKey, expect: `1:${'0'.repeat(64)}` })).valid).toBe(
    false,
  );
});

test('a restore over a stale JetStream sends nothing without a fresh approval', async () => {
  const run = (args, more = {}) =>
    toolgate(args, { cwd: folder, env: { ...world.toolgate.env, ...more } });
  const pending = await as('aide').call('notes__save_note', { text: 'pending' });
  const approved = await as('aide').call('notes__save_note', { text: 'approved' });
  await as('ada').run('audit.checkpoint', {});
  // Approved, and due to be sent only long after the backup.
  const proposals = backstage.database.collection('approval_proposals');
  const answer = { by: 'cleo', at: Date.now() };
  await proposals.updateOne(
    { _id: approved.approval.id },
    { $set: { status: 'approved', answer, not_before: 9e12 } },
  );
  expect(await run(['backup', 'one'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('master key'),
  });
  expect(statSync(join(folder, 'one')).mode & 0o777).toBe(0o600);
  const later = await as('proven').call('notes__get_echo');
  const { mark } = await as('ada').run('audit.checkpoint', {});

  writeFileSync(join(folder, 'cut'), readFileSync(join(folder, 'one')).subarray(0, -20));
  expect((await run(['restore', 'cut'])).stderr).toContain('not a whole Toolgate backup');
  expect((await run(['restore', 'one'], { TOOLGATE_MASTER_KEY: 'x'.repeat(32) })).stderr).toContain(
    'needs keys',
  );
  expect((await run(['restore', 'one', '--overwrite'])).stderr).toContain('is running');
  await world.toolgate.kill('toolgate', { signal: 'SIGTERM' });
  expect((await run(['restore', 'one'])).stderr).toContain('--overwrite');
  expect(await run(['restore', 'one', '--overwrite'])).toMatchObject({ code: 0 });
  await world.toolgate.restart();

  expect(await world.ended('aide', approved)).toMatchObject({ status: 'outcome_unknown' });
  expect(await proposals.findOne({ _id: approved.approval.id })).not.toHaveProperty('not_before');
  await expect(as('ada').run('activity.get', { id: later.id })).rejects.toThrow();
  expect(await as('ada').run('audit.verify', {})).toMatchObject({ valid: true });
  const { items } = await as('ada').run('audit.list', { action: 'backup' });
  expect(items).toMatchObject([{ details: { had_reached: mark } }]);

  expect((await as('cleo').answer(pending.approval.id, 'approve')).why).toContain('restored');
  expect(await world.ended('aide', pending)).toMatchObject({ status: 'succeeded' });
  expect([world.timesSent('pending'), world.timesSent('approved')]).toEqual([1, 0]);
}, 120_000);

test('a running embedded database is restored elsewhere, with an empty JetStream', async () => {
  const cwd = temporaryDirectory();
  writeFileSync(
    join(cwd, 'toolgate.yaml'),
    'workspace: { id: acme }\npeople: [{ id: ada, role: owner }]\n',
  );
  const env = { TOOLGATE_MASTER_KEY: secretOf('a key') };
  const first = await start(cwd, [], env);
  expect(await toolgate(['backup', 'two'], { cwd })).toMatchObject({ code: 0 });

  // The backup began with a write, so its snapshot was new however long the database had rested.
  const MONGODB_URL = await runningMongoUrl(join(cwd, '.toolgate'));
  const connection = await connectDatabase(MONGODB_URL);
  const oplog = connection.getClient().db('local').collection('oplog.rs');
  const notes = await oplog.countDocuments({ 'o.msg': 'backup' });
  await connection.close();
  expect(notes).toBe(1);

  const byAddress = { cwd, env: { ...env, MONGODB_URL } };
  const refused = await toolgate(['restore', 'two', '--overwrite'], byAddress);
  expect(refused.stderr).toContain('is running');
  await first.kill();
  const elsewhere = ['--data-dir', 'elsewhere'];
  expect(await toolgate(['restore', 'two', ...elsewhere], { cwd, env })).toMatchObject({ code: 0 });

  // The file leaves the token to Toolgate, so the one that the restore ended is made anew.
  // The one process records every workspace, whatever the number of partitions.
  const partitioned = { ...env, TOOLGATE_RECORD_PARTITIONS: '2' };
  const { url, secrets, stdout } = await start(cwd, elsewhere, partitioned);
  const verifyWith = (token) => world.toolgate.as(token, url).run('audit.verify', {});
  expect(await verifyWith(secrets.ada)).toMatchObject({ valid: true });
  await expect(verifyWith(first.secrets.ada)).rejects.toMatchObject({
    problem: { code: 'unauthenticated' },
  });
  expect(stdout()).toMatch(/^link ada /m);
});
