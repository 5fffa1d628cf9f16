import { HOUR_MS } from '@toolgate/contracts/primitives';
import {
  createAgent,
  createKey,
  expireKey,
  getAgent,
  installTeam,
  listAgents,
  listKeys,
  removeAgent,
  removeTeam,
  revokeKey,
  rotateKey,
  updateAgent,
} from '@toolgate/contracts/workspace';
import { sha256 } from '@toolgate/service';
import { waitFor } from '@toolgate/testing';
import { Company, expectRefusal, useToolgate, works } from './company';
import { dumpDatabase } from './database';

const toolgate = useToolgate();
const scout = { id: 'scout' };
const inHours = (hours: number) => new Date(Date.now() + hours * HOUR_MS).toISOString();

describe('agents', () => {
  test('a new agent has level 1 and a key, and a taken id is a conflict', async () => {
    const { admin } = await Company.found(toolgate());
    const { agent, key } = await admin.run(createAgent, { id: 'scribe' });
    expect(agent).toMatchObject({ level: 1, enabled: true, acts_for: [] });
    expect(key.secret).toMatch(/^tg_key_[0-9a-f]{64}$/);
    expect(await works(toolgate(), key.secret)).toBe(true);
    await expectRefusal(admin.run(createAgent, { id: 'scribe' }), 'conflict');

    const first = await admin.run(listAgents, { limit: 1 });
    const second = await admin.run(listAgents, { limit: 1, cursor: first.next_cursor as string });
    expect([first, second]).toMatchObject([
      { items: [scout] },
      { items: [{ id: 'scribe' }], next_cursor: null },
    ]);
  });

  test('a change keeps the other fields, null resets one, and both are audited', async () => {
    const company = await Company.found(toolgate());
    await company.admin.run(updateAgent, { ...scout, level: 4, limits: { per_day: 9 } });
    await company.admin.run(updateAgent, { ...scout, level: null, limits: { per_minute: 3 } });
    const actor = { kind: 'person', id: 'deputy' };
    expect(await company.audit('agent.changed')).toMatchObject([
      { actor, target: 'scout', before: { level: 1 }, after: { level: 4 } },
      { actor, before: { level: 4 }, after: { level: 1, limits: { per_day: 9, per_minute: 3 } } },
    ]);
  });

  test('a removed agent’s keys do not work for a new agent of the same id', async () => {
    const company = await Company.found(toolgate());
    await company.admin.run(removeAgent, scout);
    await expectRefusal(company.admin.run(getAgent, scout), 'not_found');
    await company.owner.run(createAgent, scout);
    expect(await works(toolgate(), company.secret('scout'))).toBe(false);
  });

  test('an agent can name only people and teams that exist, and keeps its team alive', async () => {
    const { admin } = await Company.found(toolgate());
    const stranger = { id: 'new', acts_for: ['nobody'] };
    await expectRefusal(admin.run(createAgent, stranger), 'invalid_request', /person "nobody"/);
    const joined = { ...scout, team: 'sales' };
    await expectRefusal(admin.run(updateAgent, joined), 'invalid_request', /team "sales"/);

    await admin.run(installTeam, { id: 'sales' });
    await admin.run(updateAgent, joined);
    await expectRefusal(admin.run(removeTeam, { id: 'sales' }), 'conflict', /"scout"/);
    await admin.run(updateAgent, { ...scout, team: null });
    await admin.run(removeTeam, { id: 'sales' });
    await expectRefusal(admin.run(removeTeam, { id: 'sales' }), 'not_found');
  });
});

describe('keys', () => {
  test('a key works from the very next request, and stops with the one after its revocation', async () => {
    const company = await Company.found(toolgate());
    for (let round = 0; round < 20; round += 1) {
      const key = await company.admin.run(createKey, scout);
      expect(await works(toolgate(), key.secret)).toBe(true);
      await company.admin.run(revokeKey, { ...scout, key_id: key.id });
      expect(await works(toolgate(), key.secret)).toBe(false);
    }
    expect(await works(toolgate(), company.secret('scout'))).toBe(true);
  });

  test('rotation ends the other keys at once', async () => {
    const company = await Company.found(toolgate());
    const key = await company.admin.run(rotateKey, scout);
    expect(await works(toolgate(), company.secret('scout'))).toBe(false);
    expect(await works(toolgate(), key.secret)).toBe(true);
  });

  test('a grace keeps the other keys working, but none past its own expiry', async () => {
    const company = await Company.found(toolgate());
    const soon = inHours(1);
    await company.admin.run(createKey, { ...scout, expires_at: soon });
    await company.admin.run(rotateKey, { ...scout, grace_seconds: 7200 });
    expect(await works(toolgate(), company.secret('scout'))).toBe(true);
    const { items } = await company.admin.run(listKeys, scout);
    expect(items.map((key) => key.expires_at)).toEqual([expect.any(String), soon, undefined]);

    const newest = await company.admin.run(rotateKey, { ...scout, grace_seconds: 1 });
    await waitFor(async () => !(await works(toolgate(), company.secret('scout'))));
    expect(await works(toolgate(), newest.secret)).toBe(true);
  });

  test('an expiry can be set and cleared, but an expired key stays so', async () => {
    const { admin } = await Company.found(toolgate());
    const past = { ...scout, expires_at: inHours(-1) };
    await expectRefusal(admin.run(rotateKey, past), 'invalid_request', /has passed/);
    const key = await admin.run(createKey, { ...scout, expires_at: inHours(1) });
    const clear = { ...scout, key_id: key.id, expires_at: null };
    expect(await admin.run(expireKey, clear)).not.toHaveProperty('expires_at');

    await admin.run(expireKey, { ...past, key_id: key.id });
    expect(await works(toolgate(), key.secret)).toBe(false);
    await expectRefusal(admin.run(expireKey, clear), 'conflict', /expired/);
  });

  test('a key is reached only through its own agent', async () => {
    const { admin } = await Company.found(toolgate());
    const { key } = await admin.run(createAgent, { id: 'scout-2' });
    await expectRefusal(admin.run(revokeKey, { ...scout, key_id: key.id }), 'not_found');
    await admin.run(rotateKey, scout);
    expect(await works(toolgate(), key.secret)).toBe(true);
  });

  test('an agent has 20 working keys at most, however many are asked for at once', async () => {
    const { admin } = await Company.found(toolgate());
    await Promise.allSettled(Array.from({ length: 25 }, () => admin.run(createKey, scout)));
    const { items } = await admin.run(listKeys, scout);
    expect(items).toHaveLength(20);
    await expectRefusal(admin.run(createKey, scout), 'conflict', /20 working keys/);

    await admin.run(expireKey, { ...scout, key_id: items[0]?.id ?? '', expires_at: inHours(-1) });
    expect(await works(toolgate(), (await admin.run(createKey, scout)).secret)).toBe(true);
  });

  test('no secret is stored or logged, and no hash is shown or audited', async () => {
    const company = await Company.found(toolgate());
    const key = await company.admin.run(rotateKey, { ...scout, grace_seconds: 60 });
    const audit = await company.audit('key');
    expect(audit.map(({ action }) => action)).toEqual(['key.issued', 'key.changed', 'key.issued']);

    const shown = JSON.stringify([audit, await company.admin.run(listKeys, scout)]);
    const stored = (await dumpDatabase(toolgate())).join('\n');
    for (const secret of [key.secret, company.secret('scout')]) {
      expect(stored).toContain(sha256(secret));
      expect(shown + toolgate().logs()).not.toContain(sha256(secret));
      expect(shown + toolgate().logs() + stored).not.toContain(secret);
    }
  });
});
