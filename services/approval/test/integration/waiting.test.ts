import { approve, decline, getApproval, listApprovals } from '@toolgate/contracts/approval';
import { getActivity } from '@toolgate/contracts/audit';
import { applyConfig } from '@toolgate/contracts/config';
import {
  acceptTool,
  getConnection,
  refreshConnection,
  removeConnection,
  resumeConnection,
  reviewTool,
} from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import { updateConnectionPolicy, updateTool } from '@toolgate/contracts/policy';
import { addPerson, waitFor, withSecrets } from '@toolgate/testing';
import { openOffice, type Office } from './office';

let office: Office;

const LINES = ['blocked', 'disabled', 'removed', 'narrowed', 'reassigned', 'changed', 'fragile'];

beforeAll(async () => {
  office = await openOffice({
    connections: [
      ...LINES.map((id) => ({ id, tools: { '*': {} } })),
      { id: 'scarce', limits: { per_day: 1 }, tools: { '*': {} } },
    ],
  });
});
afterAll(() => office.close());

const boss = () => office.as('boss');
const save = (text: string) => office.as('batch').call('notes__save_note', { text });

const hasEnded = (id: string) =>
  waitFor(async () => (await boss().run(getApproval, { id })).call_status);

describe('an identical retry', () => {
  test('joins a pending proposal, whatever the order of its keys', async () => {
    const first = await office.propose('batch', { text: 'again', ms: 0 });
    const retry = await office.propose('batch', { ms: 0, text: 'again' });
    expect([retry.call.id, retry.id]).toEqual([first.call.id, first.id]);
  });

  test('is not one from another agent, or with other arguments', async () => {
    const proposals = [
      await office.propose('batch', { text: 'mine' }),
      await office.propose('night', { text: 'mine' }),
      await office.propose('batch', { text: 'mine!' }),
    ];
    expect(new Set(proposals.map(({ id }) => id)).size).toBe(3);
  });

  test('joins a call that is running', async () => {
    const args = { text: 'hanging' };
    const first = await office.propose('batch', args, 'notes__save_hang');
    await boss().run(approve, { id: first.id });
    await waitFor(() => office.runsOf('hanging'));

    const retry = office.as('batch').call('notes__save_hang', args);
    await waitFor(async () => (await retriesOf(first.call.id)) === 1);
    await office.as('batch').call('notes__get_crash');
    expect(await retry).toMatchObject({ id: first.call.id });
    expect(await hasEnded(first.id)).toBe('outcome_unknown');
    expect(office.runsOf('hanging')).toBe(1);
  });

  test('collects the outcome once; after that, it is a new proposal', async () => {
    const first = await office.propose('batch', { text: 'go on' });
    await boss().run(approve, { id: first.id });
    await hasEnded(first.id);

    expect(await save('go on')).toMatchObject({
      id: first.call.id,
      status: 'succeeded',
      result: { structuredContent: { text: 'go on' } },
    });
    expect((await office.propose('batch', { text: 'go on' })).id).not.toBe(first.id);
    expect(office.runsOf('go on')).toBe(1);
  });

  test('learns that it was declined, without asking the person again', async () => {
    const first = await office.propose('batch', { text: 'no' });
    await boss().run(decline, { id: first.id });
    expect(await save('no')).toMatchObject({ id: first.call.id, status: 'declined' });
  });
});

async function retriesOf(id: string) {
  return (await boss().run(getActivity, { id })).retries;
}

describe('an approved call does not run if, while it waited,', () => {
  const set = (id: string, setting: object) =>
    boss().run(updateTool, { id, upstream_name: 'save_note', ...setting });

  test.each([
    ['blocked', 'blocked', () => set('blocked', { mode: 'blocked' })],
    ['disabled', 'unknown_tool', () => set('disabled', { enabled: false })],
    ['narrowed', 'out_of_scope', () => set('narrowed', { agents: ['night'] })],
    ['reassigned', 'approval_void', () => set('reassigned', { approvers: ['deputy'] })],
  ])('its tool was %s', async (connection, code, change) => {
    const proposal = await office.propose(
      'batch',
      { text: connection },
      `${connection}__save_note`,
    );
    await change();
    await boss().run(approve, { id: proposal.id });

    expect(await office.outcome(proposal)).toMatchObject({ status: 'refused', error: { code } });
    expect(await hasEnded(proposal.id)).toBe('refused');
    expect(office.runsOf(connection)).toBe(0);
  });

  test('its connection was removed, which withdraws it', async () => {
    const proposal = await office.propose('batch', { text: 'removed' }, 'removed__save_note');
    await boss().run(removeConnection, { id: 'removed' });
    expect((await office.outcome(proposal)).error).toMatchObject({
      code: 'withdrawn',
      why: expect.stringContaining('connection that this call is for was removed'),
    });
    await expect(boss().run(approve, { id: proposal.id })).rejects.toThrow('was withdrawn');
    expect(office.runsOf('removed')).toBe(0);
  });

  test.each([
    ['removed and made again', 'withdrawn'],
    ['given other credentials', 'approval_void'],
  ])('its connection was %s; a retry is then asked afresh', async (how, code) => {
    const { toolgate, config, server } = office;
    const apply = (...accounts: string[]) => {
      const again = accounts.map((account) => ({
        id: 'again',
        mcp: { url: server.url, headers: { 'X-Account': account } },
        tools: { '*': {} },
      }));
      const next = withSecrets({ ...config, connections: [...config.connections, ...again] });
      return toolgate.as(toolgate.operatorKey).run(applyConfig, { config: next });
    };
    const propose = () => office.propose('batch', { text: how }, 'again__save_note');
    await apply('sandbox');
    const stale = await propose();
    if (how === 'removed and made again') await apply();
    await apply('live');

    const fresh = await propose();
    if (code === 'approval_void') await boss().run(approve, { id: stale.id });
    expect((await office.outcome(stale)).error?.code).toBe(code);
    expect(office.runsOf(how)).toBe(0);
    await boss().run(approve, { id: fresh.id });
    expect((await office.outcome(fresh)).status).toBe('succeeded');
  });

  test('its agent was removed, and the next of that id knows nothing of it', async () => {
    const hire = async () =>
      office.toolgate.as((await boss().run('agents.create', { id: 'temp' })).key.secret);
    const stale = await (await hire()).call('notes__save_note', { text: 'inherited' });
    await boss().run('agents.remove', { id: 'temp' });
    const next = await hire();

    await expect(next.run(getCall, { id: stale.id })).rejects.toThrow('There is no');
    await expect(next.run('calls.withdraw', { id: stale.id })).rejects.toThrow('There is no');
    const own = await next.call('notes__save_note', { text: 'inherited' });
    expect(own.status).toBe('awaiting_approval');
    expect(await hasEnded(stale.approval.id)).toBe('declined');
    await expect(boss().run(approve, { id: stale.approval.id })).rejects.toThrow('was withdrawn');
    expect(office.runsOf('inherited')).toBe(0);
  });

  test('its person was removed, and the next of that id neither sees nor answers it', async () => {
    const hire = async () => office.toolgate.as(await addPerson(boss(), { id: 'sam' }));
    await hire();
    const { key } = await boss().run('agents.create', { id: 'sams', acts_for: ['sam'] });
    const propose = (tool: string) =>
      office.toolgate.as(key.secret).call(tool, { text: 'of the first Sam' });
    const [own, forAdmins] = [
      await propose('notes__save_note'),
      await propose('notes__delete_note'),
    ];
    await boss().run('people.remove', { id: 'sam' });
    const next = await hire();

    expect((await next.run(listApprovals, {})).items).toEqual([]);
    expect((await next.run('activity.list', {})).items).toEqual([]);
    await expect(next.run(getActivity, { id: own.id })).rejects.toThrow('There is no');
    await expect(next.run(approve, { id: own.approval.id })).rejects.toThrow('There is no');
    await office.as('deputy').run(approve, { id: forAdmins.approval.id });
    const ended = await office.toolgate.as(key.secret).run(getCall, { id: forAdmins.id, wait: 20 });
    expect(ended.error?.code).toBe('approval_void');

    const fresh = await propose('notes__save_note');
    expect((await next.run(listApprovals, {})).items).toMatchObject([{ call_id: fresh.id }]);
  });

  test('its tool changed, even once that is accepted; a retry is then asked afresh', async () => {
    const propose = () => office.propose('batch', { text: 'changed' }, 'changed__send_email');
    const stale = await propose();
    office.server.setTools([{ name: 'send_email', inputSchema: { type: 'object' } }]);
    const tool = { id: 'changed', upstream_name: 'send_email' };
    await boss().run(refreshConnection, { id: tool.id });
    const { fingerprint } = await boss().run(reviewTool, tool);
    await boss().run(acceptTool, { ...tool, fingerprint });

    expect((await propose()).id).not.toBe(stale.id);
    await boss().run(approve, { id: stale.id });
    expect(await hasEnded(stale.id)).toBe('refused');
    expect(office.runsOf('changed')).toBe(0);
  });
});

describe('an approved call waits out', () => {
  /** Once a call that was approved later has run, policy has seen the earlier one too. */
  async function expectToBeParked(id: string, text: string) {
    const later = await office.propose('batch', { text: `after ${text}` });
    await boss().run(approve, { id: later.id });
    await hasEnded(later.id);
    expect(await boss().run(getApproval, { id })).not.toHaveProperty('call_status');
    expect(office.runsOf(text)).toBe(0);
  }

  test('a rate limit, edited or not', async () => {
    const proposal = await office.propose('batch', { text: 'draft' }, 'scarce__save_note');
    await office.as('batch').call('scarce__get_echo');
    await boss().run(approve, { id: proposal.id, arguments: { text: 'limited' } });
    await expectToBeParked(proposal.id, 'limited');

    await boss().run(updateConnectionPolicy, { id: 'scarce', limits: { per_day: 2 } });
    expect((await office.outcome(proposal)).status).toBe('succeeded');
    expect(office.runsOf('limited')).toBe(1);
  });

  test('a pause', async () => {
    const proposal = await office.propose('batch', { text: 'paused' }, 'fragile__save_note');
    await waitFor(async () => {
      await office.as('batch').call('fragile__get_crash');
      return (await boss().run(getConnection, { id: 'fragile' })).status === 'paused';
    });
    // A crash cuts off the server's other connections too, perhaps in the middle of a listing.
    await boss().run(refreshConnection, { id: 'notes' });
    await boss().run(approve, { id: proposal.id });
    await expectToBeParked(proposal.id, 'paused');

    await boss().run(resumeConnection, { id: 'fragile' });
    expect((await office.outcome(proposal)).status).toBe('succeeded');
    expect(office.runsOf('paused')).toBe(1);
  });
});

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'a proposal outlasts %s to all of Toolgate, is still joined, and runs once',
  async (signal) => {
    const proposal = await office.propose('batch', { text: signal });
    await office.toolgate.restart({ signal });
    expect((await office.propose('batch', { text: signal })).id).toBe(proposal.id);
    await boss().run(approve, { id: proposal.id });
    expect((await office.outcome(proposal)).status).toBe('succeeded');
    expect(office.runsOf(signal)).toBe(1);
  },
);
