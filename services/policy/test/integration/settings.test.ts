import { getActivity, listAudit } from '@toolgate/contracts/audit';
import type { InputOf } from '@toolgate/contracts/operation';
import {
  checkAgentCall,
  clearPersonalMode,
  getConnectionPolicy,
  listAgentTools,
  listConnectionTools,
  listPersonalModes,
  listTeams,
  listTools,
  setPersonalMode,
  updateConnectionPolicy,
  updateTool,
} from '@toolgate/contracts/policy';
import {
  installTeam,
  removePerson,
  setWorkspacePlan,
  updateAgent,
} from '@toolgate/contracts/workspace';
import { waitFor } from '@toolgate/testing';
import { failsWith, useToolgate, type Running } from './running';
import { everythingStored } from './stored';

const { open, toolgate } = useToolgate();
const NOTES = { id: 'notes' };
const ECHO = 'notes__get_echo';

type ToolPatch = Omit<InputOf<typeof updateTool>, 'id' | 'upstream_name'>;

const patchTool = ({ as }: Running, who: string, upstream_name: string, patch: ToolPatch) =>
  as(who).run(updateTool, { ...NOTES, upstream_name, ...patch });

const sentTo = async ({ as }: Running) =>
  (await as('aide').run(listTools, {})).items.map(({ name }) => name);

function expectAudited({ as }: Running, entry: object) {
  return waitFor(async () => {
    const { items } = await as('boss').run(listAudit, {});
    expect(items).toContainEqual(expect.objectContaining(entry));
    return true;
  });
}

describe('a tool’s settings', () => {
  it('are an admin’s to change, except what says how dangerous it is and who answers', async () => {
    const running = await open({ agent: { level: 4 } });
    const reserved: ToolPatch[] = [
      { permission: 'read' },
      { risks: [] },
      { risks: null },
      { email_kind: 'none' },
      { approvers: ['deputy'] },
    ];
    for (const patch of reserved) {
      for (const name of ['delete_note', '*']) {
        await expect(patchTool(running, 'deputy', name, patch)).rejects.toMatchObject(
          failsWith('forbidden'),
        );
      }
    }
    for (const who of ['clerk', 'aide']) {
      await expect(patchTool(running, who, '*', { mode: 'allow' })).rejects.toMatchObject(
        failsWith('forbidden'),
      );
    }
    await patchTool(running, 'deputy', 'delete_note', { mode: 'allow', agents: ['aide'] });
    expect(await running.outcome('delete_note')).toBe('awaiting_approval');
    await patchTool(running, 'boss', 'delete_note', { risks: [] });
    expect(await running.outcome('delete_note')).toBe('succeeded');

    const before = { settings_only: true, mode: 'allow', agents: ['aide'] };
    await expectAudited(running, {
      action: 'tool_setting.changed',
      target: 'notes/delete_note',
      actor: { kind: 'person', id: 'boss' },
      before,
      after: { ...before, risks: [] },
    });
  });

  it('refuse a misspelt name and a faulty rule, and say which', async () => {
    const running = await open();
    const faulty: [ToolPatch, string][] = [
      [{ agents: ['aid'] }, '"aid"'],
      [{ people: ['members'] }, '"members"'],
      [{ rules: [{ when: 'args.', mode: 'blocked' }] }, 'rules[0]'],
    ];
    for (const [patch, named] of faulty) {
      await expect(patchTool(running, 'boss', 'get_echo', patch)).rejects.toMatchObject({
        problem: { code: 'invalid_request', why: expect.stringContaining(named) },
      });
    }
    expect(await running.outcome('get_echo')).toBe('succeeded');
  });

  it('neither turn it on nor keep it on', async () => {
    const running = await open({ connection: { tools: { save_note: {} } } });
    await patchTool(running, 'deputy', 'get_echo', { mode: 'needs_approval' });
    await patchTool(running, 'deputy', '*', { people: null, mode: 'allow' });
    expect(await sentTo(running)).toEqual(['notes__save_note']);
    await patchTool(running, 'deputy', '*', { enabled: true });
    expect(await running.outcome('get_echo')).toBe('awaiting_approval');
    await patchTool(running, 'deputy', '*', { enabled: false });
    expect(await sentTo(running)).toEqual(['notes__save_note']);
  });
});

it('lets a person tighten a tool for themselves, and never loosen it', async () => {
  const running = await open({ agent: { acts_for: ['clerk', 'temp'] } });
  const { as } = running;
  const echoFor = (person: string) => running.outcome('get_echo', {}, { person });
  const mode = { person: 'clerk', tool: ECHO, mode: 'needs_approval' } as const;

  await expect(
    as('clerk').run(setPersonalMode, { tool: ECHO, mode: 'allow' as never }),
  ).rejects.toMatchObject(failsWith('invalid_request'));
  await as('clerk').run(setPersonalMode, { tool: ECHO, mode: mode.mode });
  expect([await echoFor('clerk'), await echoFor('temp')]).toEqual([
    'awaiting_approval',
    'succeeded',
  ]);
  expect((await as('clerk').run(listPersonalModes, {})).items).toEqual([mode]);
  expect((await as('temp').run(listPersonalModes, {})).items).toEqual([]);

  await patchTool(running, 'deputy', 'get_echo', { mode: 'blocked' });
  expect(await echoFor('clerk')).toBe('blocked');
  await as('clerk').run(clearPersonalMode, { tool: ECHO });
  expect(await echoFor('clerk')).toBe('blocked');
  await expectAudited(running, { action: 'personal_mode.removed', before: mode });
});

it('gives an agent nothing once its person is removed', async () => {
  const running = await open({ agent: { acts_for: ['temp'] } });
  await running.as('boss').run(removePerson, { id: 'temp' });
  expect(await running.outcome('get_echo')).toBe('out_of_scope');
  expect(await sentTo(running)).toEqual([]);
});

describe('personal data', () => {
  it('is allowed only by an owner who confirms the terms, and forbidden by any admin', async () => {
    const running = await open();
    const allow = (who: string, allow_personal_data: boolean, confirm_terms?: boolean) =>
      running.as(who).run(updateConnectionPolicy, { ...NOTES, allow_personal_data, confirm_terms });
    const send = () => running.outcome('get_echo', { to: 'ana@example.com' });

    await expect(allow('deputy', true, true)).rejects.toMatchObject(failsWith('forbidden'));
    await expect(allow('boss', true)).rejects.toMatchObject(failsWith('invalid_request'));
    expect(await send()).toBe('personal_data');
    await allow('boss', true, true);
    expect(await send()).toBe('succeeded');
    await allow('deputy', false);
    expect(await send()).toBe('personal_data');

    await expectAudited(running, {
      action: 'personal_data.allowed',
      actor: { kind: 'person', id: 'boss' },
    });
    await expectAudited(running, {
      action: 'connection_policy.changed',
      before: expect.objectContaining({ allow_personal_data: true }),
      after: expect.objectContaining({ allow_personal_data: false }),
    });
  });

  it('is stored nowhere once refused, whichever check refused it', async () => {
    const address = 'secret.person@example.org';
    const running = await open({
      connection: { tools: { '*': {}, get_error: { mode: 'blocked' } } },
    });
    const calls = [
      await running.call('get_echo', { to: address }),
      await running.call('get_echo', { [address]: true }),
      await running.call('get_error', { to: address }),
      await running.call('get_nothing', { to: address }),
      await running.call('get_slow', { ms: address, [address]: 1 }),
      await running.call('get_error', { to: 'harmless-marker' }),
    ];
    expect(calls.map(({ error }) => error?.code)).toEqual([
      'personal_data',
      'personal_data',
      'blocked',
      'unknown_tool',
      'invalid_arguments',
      'blocked',
    ]);
    expect(calls[0]?.error?.fields).toEqual(['to']);
    for (const { id } of calls) {
      await waitFor(async () => (await running.as('boss').run(getActivity, { id })).decision);
    }
    const stored = Object.entries(await everythingStored(toolgate()));
    const holding = (text: string) =>
      stored.filter(([, all]) => all.includes(text)).map(([name]) => name);
    expect(holding('harmless-marker')).not.toEqual([]);
    expect(holding('secret.person')).toEqual([]);
    expect(JSON.stringify(calls) + toolgate().logs()).not.toContain('secret.person');
  });
});

it('keeps a team’s agents off until its tools are connected, then narrows those to it', async () => {
  const running = await open({ agent: { team: 'desk' }, teams: [{ id: 'desk' }] });
  const { as, outcome } = running;
  const needs = ['notes', 'crm'].map((connection) => ({ connection, tools: ['get_echo'] }));
  expect(await outcome('get_echo', {}, { agent: 'rival' })).toBe('succeeded');

  await as('deputy').run(installTeam, { id: 'desk', needs });
  expect((await as('clerk').run(listTeams, {})).items).toMatchObject([
    { agents: ['aide'], missing: ['crm/get_echo'] },
  ]);
  expect((await running.call('get_echo')).error).toMatchObject({
    code: 'agent_off',
    why: expect.stringContaining('crm/get_echo'),
  });

  await as('deputy').run(installTeam, { id: 'desk', needs: needs.slice(0, 1) });
  expect(await outcome('get_echo')).toBe('succeeded');
  expect(await outcome('get_echo', {}, { agent: 'rival' })).toBe('out_of_scope');
  await patchTool(running, 'deputy', '*', { enabled: false });
  expect(await outcome('get_echo')).toBe('agent_off');
});

it('still shows a locked tool, and names the plan and the module that it lacks', async () => {
  const { id, as, call } = await open({ connection: { requires: ['crm', 'ads'] } });
  const operator = toolgate().as(toolgate().operatorKey);
  const locked = 'It needs the Growing plan or a higher one and the Advertising module.';
  expect(await as('clerk').run(getConnectionPolicy, NOTES)).toMatchObject({ locked });
  expect((await as('clerk').run(listConnectionTools, NOTES)).items[0]).toMatchObject({ locked });

  await operator.run(setWorkspacePlan, { id, plan: 'growing' });
  expect((await call('get_echo')).error?.why).toMatch(/It needs the Advertising module\.$/);
  await operator.run(setWorkspacePlan, { id, modules: ['advertising'] });
  expect((await call('get_echo')).status).toBe('succeeded');
});

it('lists where each of an agent’s tools comes from, and only ticked ones when scoped', async () => {
  const running = await open({
    agent: { team: 'desk' },
    teams: [{ id: 'desk', needs: [{ connection: 'notes', tools: ['get_slow'] }] }],
    connection: {
      tools: { get_echo: {}, save_note: { agents: ['aide'] }, delete_note: { agents: ['rival'] } },
    },
  });
  const origins = async () => {
    const { items } = await running.as('clerk').run(listAgentTools, { id: 'aide' });
    expect(items).toContainEqual(expect.objectContaining({ name: 'core_call_wait', via: 'core' }));
    return items.filter(({ via }) => via !== 'core').map(({ name, via }) => `${name} ${via}`);
  };
  expect(await origins()).toEqual([
    `${ECHO} workspace`,
    'notes__get_slow team',
    'notes__save_note agent',
  ]);

  const tools = [ECHO, 'notes__delete_note', 'notes__send_email'];
  await running.as('deputy').run(updateAgent, { id: 'aide', scoped: true, tools });
  expect(await origins()).toEqual([`${ECHO} workspace`]);
  expect(await sentTo(running)).toEqual([ECHO]);
});

it('explains an agent’s call to an admin, with the checks that were not reached', async () => {
  const { as } = await open({ connection: { agents: ['rival'] } });
  const request = { id: 'aide', tool: ECHO };
  const { checks } = await as('deputy').run(checkAgentCall, request);
  expect(checks.map(({ outcome }) => outcome).join(' ')).toMatch(/^(pass )+refuse( not_reached)+$/);
  await expect(as('clerk').run(checkAgentCall, request)).rejects.toMatchObject(
    failsWith('forbidden'),
  );
});
