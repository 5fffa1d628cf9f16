import type { ConfigInput } from '@toolgate/contracts/config';
import { getConnectionPolicy } from '@toolgate/contracts/policy';
import {
  createAgent,
  createKey,
  getAgent,
  getOffers,
  getWorkspace,
  listAgents,
  listKeys,
  listWorkspaces,
  removeAgent,
  removePerson,
  revokeKey,
  updateAgent,
  updatePerson,
  updateWorkspace,
} from '@toolgate/contracts/workspace';
import { startHttpToolServer, type HttpToolServer } from '@toolgate/testing';
import { Company, expectRefusal, useToolgate, works } from './company';

const toolgate = useToolgate();
const scout = { id: 'scout' };
const NOTHING_DONE = { changes: 0, issued: [] };

let server: HttpToolServer;
beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
});
afterAll(() => server.stop());

function notes(settings: object = {}): Partial<ConfigInput> {
  return { connections: [{ id: 'notes', mcp: { url: server.url }, ...settings }] };
}

test('an unchanged file changes nothing, audits nothing and undoes nothing', async () => {
  const company = new Company(toolgate());
  const file = { ...notes({ tools: { '*': {} } }), agents: [company.scout, { id: 'scribe' }] };
  const { changes, issued } = await company.apply(file);
  expect(issued).toMatchObject([{ holder: { kind: 'agent', id: 'scribe' } }]);
  expect(await company.audit('config')).toMatchObject([
    { action: 'config.applied', actor: { kind: 'file', id: 'configuration' }, after: { changes } },
  ]);

  const { items } = await company.admin.run(listKeys, scout);
  await company.admin.run(revokeKey, { ...scout, key_id: items[0]?.id ?? '' });
  await company.admin.run(removeAgent, { id: 'scribe' });
  await company.admin.run(updateWorkspace, { agents_stopped: true });
  const before = await company.audit();

  expect(await company.apply(file)).toEqual(NOTHING_DONE);
  expect(await company.audit()).toEqual(before);
  expect(await works(toolgate(), company.secret('scout'))).toBe(false);
  expect((await company.admin.run(listAgents, {})).items).toMatchObject([scout]);
  expect((await company.admin.run(getWorkspace, {})).agents_stopped).toBe(true);
});

test('a changed file changes only the fields that differ from the last one', async () => {
  const company = new Company(toolgate());
  await company.apply({ agents: [{ ...company.scout, name: 'Scout', level: 2 }] });
  await company.admin.run(updateAgent, { ...scout, level: 5, limits: { per_day: 9 } });
  await company.admin.run(createAgent, { id: 'extra' });

  const changed = { ...company.scout, level: 2, limits: { per_minute: 3 } };
  expect(await company.apply({ agents: [changed] })).toEqual({ changes: 1, issued: [] });
  const { items } = await company.admin.run(listAgents, {});
  const limits = { per_minute: 3, per_day: 9 };
  expect(items).toMatchObject([{ id: 'extra' }, { level: 5, limits }]);
  expect(items[1]).not.toHaveProperty('name');
  expect(await company.audit('config.applied')).toHaveLength(2);
});

test('a changed, dropped or added key replaces the file’s own, and no other', async () => {
  const company = await Company.found(toolgate());
  const other = await company.admin.run(createKey, scout);
  const changed = company.secret('changed');
  await company.apply({ agents: [{ ...scout, key: changed }] });
  expect(await works(toolgate(), company.secret('scout'))).toBe(false);
  expect(await works(toolgate(), changed)).toBe(true);

  const generated = (await company.apply({ agents: [scout] })).issued[0]?.secret as string;
  expect(await works(toolgate(), changed)).toBe(false);
  expect(await works(toolgate(), generated)).toBe(true);

  await company.apply();
  expect(await works(toolgate(), generated)).toBe(false);
  expect(await works(toolgate(), company.secret('scout'))).toBe(true);
  expect(await works(toolgate(), other.secret)).toBe(true);
});

test('the successors of the file’s key end when the file replaces it', async () => {
  const company = await Company.found(toolgate());
  const rotate = async (current_key: string) =>
    (await company.admin.run('agents.keys.rotate', { ...scout, current_key })).secret;
  const successor = await rotate(await rotate(company.secret('scout')));
  await company.apply();
  expect(await works(toolgate(), successor)).toBe(true);
  await company.apply({ agents: [{ ...scout, key: company.secret('changed') }] });
  expect(await works(toolgate(), successor)).toBe(false);
});

test('a key can be pasted into the file, and follow its agent to a new id', async () => {
  const company = await Company.found(toolgate());
  const { secret: key } = await company.admin.run(createKey, scout);
  await company.apply({ agents: [{ ...scout, key }] });
  expect((await company.admin.run(listKeys, scout)).items).toMatchObject([{ source: 'file' }]);
  await company.apply({ agents: [{ id: 'ranger', key }] });
  expect(await works(toolgate(), key)).toBe(true);
});

test('dropped people and agents go with all of their credentials', async () => {
  const company = await Company.found(toolgate());
  const other = await company.admin.run(createKey, scout);
  const people = company.people.filter(({ id }) => id !== 'clerk');
  await company.apply({ people, agents: [] });
  await expectRefusal(company.admin.run(getAgent, scout), 'not_found');

  await company.apply({ people: [...people, { id: 'clerk' }], agents: [scout] });
  for (const secret of [other.secret, company.secret('scout'), company.secret('clerk')]) {
    expect(await works(toolgate(), secret)).toBe(false);
  }
});

test('a new key for an agent that was removed through the API is not kept', async () => {
  const company = await Company.found(toolgate());
  await company.admin.run(removeAgent, scout);
  await company.apply({ agents: [{ ...scout, key: company.secret('changed') }] });
  await company.owner.run(createAgent, scout);
  expect(await works(toolgate(), company.secret('changed'))).toBe(false);
});

test('a file that reuses anybody’s secret is refused, and changes nothing', async () => {
  const neighbour = await Company.found(toolgate());
  const company = await Company.found(toolgate(), notes());
  const { key } = await company.admin.run(createAgent, { id: 'extra' });
  const before = await company.audit();

  for (const taken of [neighbour.secret('scout'), key.secret, toolgate().operatorKey]) {
    const file = { ...notes({ limits: { per_day: 1 } }), agents: [{ ...scout, key: taken }] };
    await expectRefusal(company.apply(file), 'conflict', /agent "scout" is already someone else/);
  }
  expect(await company.audit()).toEqual(before);
  expect((await company.admin.run(getConnectionPolicy, { id: 'notes' })).limits.per_day).toBe(2000);
});

test('of two files that bring the same secret at once, one is refused', async () => {
  const [one, other] = [new Company(toolgate()), new Company(toolgate())];
  const file = { agents: [one.scout] };
  const outcomes = await Promise.allSettled([one.apply(file), other.apply(file)]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('a faulty file is refused before anything is stored', async () => {
  const company = new Company(toolgate());
  const rules = [{ when: 'args.total >', mode: 'blocked' }];
  await expectRefusal(company.apply(notes({ tools: { save_note: { rules } } })), 'invalid_request');
  const agents = [scout, { ...scout, acts_for: ['nobody'] }];
  await expectRefusal(company.apply({ agents }), 'invalid_request', /\[1\]\.id.*acts_for\[0\]/);
  const workspace = { id: company.id, plan: 'absent' };
  await expectRefusal(company.apply({ workspace }), 'invalid_request', /plan "absent"/);

  const { items } = await company.operator.run(listWorkspaces, {});
  expect(items.map(({ id }) => id)).not.toContain(company.id);
});

test('a file can drop neither a team with agents nor the last owner', async () => {
  const company = await Company.found(toolgate(), { teams: [{ id: 'sales' }] });
  await company.admin.run(updateAgent, { ...scout, team: 'sales' });
  await expectRefusal(company.apply(), 'conflict', /still in the team "sales"/);

  await company.owner.run(updatePerson, { id: 'deputy', role: 'owner' });
  await company.admin.run(removePerson, { id: 'chief' });
  const people = company.people.filter(({ id }) => id !== 'deputy');
  await expectRefusal(
    company.apply({ people, teams: [{ id: 'sales' }] }),
    'conflict',
    /last owner/,
  );
});

test('a file can bring offers with its plan, and drop them if no other workspace has them', async () => {
  const [company, other] = [new Company(toolgate()), new Company(toolgate())];
  const offers = { plans: [{ id: 'growing', name: 'Growing', features: [] }], modules: [] };
  await company.apply({ workspace: { id: company.id, plan: 'growing' }, offers });
  await other.apply({ workspace: { id: other.id, plan: 'growing' } });
  await expectRefusal(company.apply(), 'conflict', new RegExp(other.id));

  await other.apply();
  expect(await other.member.run(getOffers, {})).toEqual(offers);
  await company.apply();
  expect(await other.member.run(getOffers, {})).toEqual({ plans: [], modules: [] });
});

test('1,000 agents each get a key of their own, once', async () => {
  const company = new Company(toolgate());
  const agents = Array.from({ length: 1000 }, (_, index) => ({ id: `agent-${index}` }));
  const { issued } = await company.apply({ agents });
  expect(new Set(issued.map(({ secret }) => secret)).size).toBe(1000);
  expect(await works(toolgate(), issued[999]?.secret as string)).toBe(true);
  expect(await company.apply({ agents })).toEqual(NOTHING_DONE);
});

test('a trigger that names no agent takes its workflow’s, in the file and through the API', async () => {
  const runner = { agent: 'scout', on_behalf_of: 'clerk' };
  const yearly = { schedule: { cron: '0 0 1 1 *' } };
  const sections = {
    agents: [
      { id: 'bold', level: 4 },
      { id: 'scout', acts_for: ['chief', 'clerk'] },
    ],
    workflows: [{ id: 'flow', ...runner, steps: [{ id: 'only', tool: 'notes__save_note' }] }],
    triggers: [{ id: 'filed', workflow: 'flow', ...yearly }],
  };
  const company = await Company.found(toolgate(), sections);
  await company.admin.run('triggers.set', { id: 'typed', workflow: 'flow', ...yearly });
  expect((await company.admin.run('triggers.list', {})).items).toMatchObject([runner, runner]);

  const triggers = [{ id: 'filed', workflow: 'flow', on_behalf_of: 'deputy', ...yearly }];
  await expectRefusal(company.apply({ ...sections, triggers }), 'invalid_request', /acts_for/);

  const lost = { id: 'lost', ...yearly };
  await expectRefusal(company.admin.run('triggers.set', lost), 'invalid_request', /"agent"/);
  await expectRefusal(company.apply({ triggers: [lost] }), 'invalid_request', /"agent"/);
});
