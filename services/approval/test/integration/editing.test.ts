import { approve, getApproval, restateAmount } from '@toolgate/contracts/approval';
import { getConnection, resumeConnection } from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import { updateConnectionPolicy, updateTool } from '@toolgate/contracts/policy';
import { updateWorkspace } from '@toolgate/contracts/workspace';
import { waitFor } from '@toolgate/testing';
import { failsWith, openOffice, type Office } from './office';

let office: Office;

beforeAll(async () => {
  const rules = [{ when: 'args.text.startsWith("forbidden")', mode: 'blocked' as const }];
  office = await openOffice({
    connections: ['fragile', 'scarce', 'moved'].map((id) => ({
      id,
      tools: { '*': {}, save_note: { rules } },
    })),
  });
});
afterAll(() => office.close());

const boss = () => office.as('boss');

async function expectRefused(id: string, edited: JsonObject, code: string) {
  const input = { id, arguments: edited };
  await expect(boss().run(approve, input)).rejects.toMatchObject(failsWith(code));
  await expect(boss().run(restateAmount, input)).rejects.toMatchObject(failsWith(code));
  const approval = await boss().run(getApproval, { id });
  expect(approval.status).toBe('pending');
  expect(approval).not.toHaveProperty('edited_arguments');
}

describe.each([
  {
    obstacle: 'a pause',
    id: 'fragile',
    raise: () =>
      waitFor(async () => {
        await office.as('batch').call('fragile__get_crash');
        return (await boss().run(getConnection, { id: 'fragile' })).status === 'paused';
      }),
    lift: () => boss().run(resumeConnection, { id: 'fragile' }),
  },
  {
    obstacle: 'a rate limit',
    id: 'scarce',
    async raise() {
      await boss().run(updateConnectionPolicy, { id: 'scarce', limits: { per_day: 1 } });
      await office.as('batch').call('scarce__get_crash');
    },
    lift: () => boss().run(updateConnectionPolicy, { id: 'scarce', limits: { per_day: 9 } }),
  },
])('during $obstacle', ({ id: connection, raise, lift }) => {
  test('a faulty edit is refused and not stored, and a sound one runs afterwards', async () => {
    const proposal = await office.propose('batch', { text: 'rough' }, `${connection}__save_note`);
    const { id } = proposal;
    await raise();

    await expectRefused(id, { text: 'write to ann@example.com' }, 'personal_data');
    await expectRefused(id, { text: 7 }, 'invalid_arguments');
    await expectRefused(id, { text: 'forbidden' }, 'blocked');

    await boss().run(approve, { id, arguments: { text: connection } });
    await lift();
    expect((await office.outcome(proposal)).status).toBe('succeeded');
    expect(office.runsOf(connection)).toBe(1);
  });
});

test('an edit during an emergency stop is not stored, and can be made again', async () => {
  const proposal = await office.propose('batch', { text: 'before the stop' });
  await boss().run(updateWorkspace, { agents_stopped: true });
  await expectRefused(proposal.id, { text: 'after the stop' }, 'agent_off');

  await boss().run(updateWorkspace, { agents_stopped: false });
  await boss().run(approve, { id: proposal.id, arguments: { text: 'after the stop' } });
  expect((await office.outcome(proposal)).status).toBe('succeeded');
});

test('an edit is judged as this approver’s approval, so one that would be void is not stored', async () => {
  const { id } = await office.propose('batch', { text: 'rough' }, 'moved__save_note');
  await boss().run(updateTool, { id: 'moved', upstream_name: 'save_note', approvers: ['deputy'] });
  await expectRefused(id, { text: 'polished' }, 'approval_void');
});
