import {
  approve,
  decline,
  getApproval,
  listApprovals,
  withdrawCall,
} from '@toolgate/contracts/approval';
import { getActivity, listAudit } from '@toolgate/contracts/audit';
import { ExactNumber, stringifyExact } from '@toolgate/contracts/json';
import { createWorkspace, updateWorkspace } from '@toolgate/contracts/workspace';
import { secretOf, waitFor } from '@toolgate/testing';
import { failsWith, openOffice, type Office } from './office';

let office: Office;

beforeAll(async () => {
  office = await openOffice({
    connections: [
      {
        id: 'ruled',
        tools: { save_note: { rules: [{ when: 'args.text == "forbidden"', mode: 'blocked' }] } },
      },
    ],
  });
});
afterAll(() => office.close());

async function statusOf(who: string, path: string, body?: unknown) {
  const token = secretOf(who);
  return (await office.toolgate.fetch(`/v1/approvals${path}`, { token, body })).status;
}

async function queueOf(person: string) {
  const { items } = await office.as(person).run(listApprovals, { status: 'pending' });
  return items.map(({ id }) => id);
}

describe('a proposal', () => {
  test('says what will happen and why it waits, with the exact arguments beside that', async () => {
    const args = { text: 'exact', empty: {}, 'a.$b': [], id: new ExactNumber('9007199254740993') };
    const { id, call } = await office.propose('aide', args, 'notes__delete_note');

    const approval = await office.as('deputy').run(getApproval, { id });
    expect(approval).toMatchObject({
      call_id: call.id,
      status: 'pending',
      why: call.approval?.why,
      url: `${office.toolgate.url}/approvals/${id}`,
      summary:
        'The agent Aide, acting for The Clerk, wants to delete data in notes with the tool ' +
        'notes__delete_note. This can destroy or overwrite something.',
    });
    expect(stringifyExact(approval.arguments)).toBe(stringifyExact(args));
    expect(office.runsOf('exact')).toBe(0);
  });

  test('waits 30 minutes for a person, and 7 days when unattended', async () => {
    const minutesFor = async (agent: string, person: string) => {
      const { id } = await office.propose(agent, { text: 'how long' });
      const { created_at, expires_at } = await office.as(person).run(getApproval, { id });
      return Math.round((Date.parse(expires_at) - Date.parse(created_at)) / 60_000);
    };
    expect(await minutesFor('aide', 'clerk')).toBe(30);
    expect(await minutesFor('batch', 'boss')).toBe(7 * 24 * 60);
  });

  test('has a link that neither shows nor answers it', async () => {
    const { id } = await office.propose('batch', { text: 'behind the link' });
    for (const method of ['GET', 'POST']) {
      const reply = await office.toolgate.fetch(`/approvals/${id}`, { method });
      expect(reply.text).not.toContain('behind the link');
    }
    expect(await queueOf('boss')).toContain(id);
  });
});

describe('who may answer', () => {
  // Whether it is in their queue, and the statuses of getting and of answering it.
  test.each([
    ['aide', 'save_note', 'clerk', true, 200, 200],
    ['aide', 'save_note', 'boss', false, 404, 404],
    ['aide', 'save_note', 'other', false, 404, 404],
    ['batch', 'save_note', 'boss', true, 200, 200],
    ['batch', 'save_note', 'deputy', true, 200, 200],
    ['batch', 'save_note', 'clerk', false, 404, 404],
    ['aide', 'delete_note', 'deputy', true, 200, 200],
    ['aide', 'delete_note', 'clerk', false, 200, 403],
    ['batch', 'delete_note', 'boss', false, 200, 403],
    ['aide', 'publish_tweet', 'boss', true, 200, 200],
    ['aide', 'publish_tweet', 'clerk', false, 200, 403],
  ])('%s calls %s, and %s looks', async (agent, tool, person, isListed, getting, approving) => {
    const { id } = await office.propose(agent, { text: `${tool} ${person}` }, `notes__${tool}`);
    expect((await queueOf(person)).includes(id)).toBe(isListed);
    expect(await statusOf(person, `/${id}`)).toBe(getting);
    if (approving !== 200) expect(await statusOf(person, `/${id}/decline`, {})).toBe(approving);
    expect(await statusOf(person, `/${id}/approve`, {})).toBe(approving);
  });

  test('no agent can, not even one that acts for the approver', async () => {
    const { id } = await office.propose('aide', { text: 'self-service' });
    for (const agent of ['aide', 'batch']) {
      expect(await statusOf(agent, `/${id}/approve`, {})).toBe(403);
      expect(await statusOf(agent, `/${id}/decline`, {})).toBe(403);
      expect(await statusOf(agent, '')).toBe(403);
    }
    expect(await queueOf('clerk')).toContain(id);
  });

  test('nor can a namesake in another workspace', async () => {
    const { id } = await office.propose('batch', { text: 'ours' });
    const operator = office.toolgate.as(office.toolgate.operatorKey);
    const { token } = await operator.run(createWorkspace, { id: 'rival', owner: { id: 'boss' } });
    const rival = office.toolgate.as(token.secret);
    expect((await rival.run(listApprovals, {})).items).toEqual([]);
    await expect(rival.run(approve, { id })).rejects.toMatchObject(failsWith('not_found'));
  });
});

describe('an answer', () => {
  test('given fifty times at once runs the call once', async () => {
    const proposal = await office.propose('batch', { text: 'fifty' });
    const statuses = await Promise.all(
      Array.from({ length: 50 }, () => statusOf('boss', `/${proposal.id}/approve`, {})),
    );
    expect(statuses.sort()).toEqual([200, ...Array(49).fill(409)]);
    expect(await office.outcome(proposal)).toMatchObject({
      status: 'succeeded',
      approval: { answered_by: 'boss' },
    });
    expect(office.runsOf('fifty')).toBe(1);
  });

  test('that declines tells the agent why, and is final and on record', async () => {
    const proposal = await office.propose('batch', { text: 'declined' });
    const { id } = proposal;
    await office.as('deputy').run(decline, { id, reason: 'Not this week.' });

    expect(await office.outcome(proposal)).toMatchObject({
      status: 'declined',
      error: { code: 'declined', why: expect.stringContaining('Not this week.') },
    });
    expect(await statusOf('boss', `/${id}/approve`, {})).toBe(409);
    const { items } = await office.as('boss').run(listAudit, {});
    const entries = items.filter(({ actor }) => actor.id === 'deputy');
    expect(entries.filter(({ action }) => action.endsWith('declined'))).toHaveLength(1);
    expect(office.runsOf('declined')).toBe(0);
  });

  test('comes too late once the proposal has lapsed, which stays on record', async () => {
    const boss = office.as('boss');
    await boss.run(updateWorkspace, { approvals: { unattended_lapse_seconds: 1 } });
    const call = await office.as('batch').call('notes__save_note', { text: 'lapsed' });
    await boss.run(updateWorkspace, { approvals: { unattended_lapse_seconds: null } });

    const ended = await office.outcome({ call, agent: 'batch' });
    expect(ended).toMatchObject({ status: 'expired', error: { code: 'lapsed' } });
    const { items } = await boss.run(listApprovals, { status: 'lapsed' });
    expect(items).toMatchObject([{ call_id: call.id, call_status: 'expired' }]);
    expect(await statusOf('boss', `/${items[0]?.id}/approve`, {})).toBe(409);
  });

  test('comes too late once the agent has withdrawn, which no other agent can do', async () => {
    const proposal = await office.propose('batch', { text: 'withdrawn' });
    const withdrawAs = (agent: string) =>
      office.as(agent).run(withdrawCall, { id: proposal.call.id });

    await expect(withdrawAs('night')).rejects.toMatchObject(failsWith('not_found'));
    expect(await withdrawAs('batch')).toMatchObject({ status: 'withdrawn' });
    await expect(withdrawAs('batch')).rejects.toMatchObject(failsWith('already_answered'));
    expect(await statusOf('boss', `/${proposal.id}/approve`, {})).toBe(409);
    expect((await office.propose('batch', { text: 'withdrawn' })).id).not.toBe(proposal.id);
    expect(await office.outcome(proposal)).toMatchObject({ error: { code: 'withdrawn' } });
  });
});

describe('an edit', () => {
  test('runs in place of the original; both are kept, and the agent is told', async () => {
    const [original, edited] = [{ text: 'rough' }, { text: 'polished' }];
    const proposal = await office.propose('batch', original);
    const { id } = proposal;
    await office.as('boss').run(approve, { id, arguments: edited });

    expect(await office.outcome(proposal)).toMatchObject({
      result: { structuredContent: edited },
      approval: { edited_arguments: edited },
    });
    expect([office.runsOf('rough'), office.runsOf('polished')]).toEqual([0, 1]);
    const approval = await waitFor(async () => {
      const now = await office.as('boss').run(getApproval, { id });
      return now.call_status === 'succeeded' && now;
    });
    expect(approval).toMatchObject({ arguments: original, edited_arguments: edited });
    const { details } = await office.as('boss').run(getActivity, { id: proposal.call.id });
    expect(details).toMatchObject({ arguments: original, approval: { edited_arguments: edited } });
  });

  test.each([
    [{ text: 7 }, 'invalid_arguments'],
    [{}, 'invalid_arguments'],
    [{ text: 'write to ann@example.com' }, 'personal_data'],
    [{ text: 'forbidden' }, 'blocked'],
  ])('to %j is refused as %s, and the proposal goes on waiting', async (edited, code) => {
    const { id } = await office.propose('aide', { text: 'fine' }, 'ruled__save_note');
    const approving = office.as('clerk').run(approve, { id, arguments: edited });
    await expect(approving).rejects.toMatchObject(failsWith(code));
    expect(await queueOf('clerk')).toContain(id);
  });

  test('that changes nothing is none', async () => {
    const { id } = await office.propose('batch', { text: 'same', ms: 0 });
    const approval = await office
      .as('boss')
      .run(approve, { id, arguments: { ms: 0, text: 'same' } });
    expect(approval).not.toHaveProperty('edited_arguments');
  });
});

test('the queue is newest first, and huge arguments cut a page short without loss', async () => {
  const proposals = [];
  for (const letter of 'abc') {
    proposals.unshift(await office.propose('night', { text: letter.repeat(3_000_000) }));
  }
  const boss = office.as('boss');
  const first = await boss.run(listApprovals, {});
  const second = await boss.run(listApprovals, { cursor: first.next_cursor ?? '', limit: 1 });
  expect(first.items).toHaveLength(2);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(
    proposals.map(({ id }) => id),
  );

  const [newest] = proposals as [(typeof proposals)[number]];
  await boss.run(approve, { id: newest.id });
  expect((await office.outcome(newest)).status).toBe('succeeded');
  expect(office.runsOf('c'.repeat(3_000_000))).toBe(1);
});
