import { openBackstage, secretOf, waitFor, withSecrets } from '@toolgate/testing';
import { failsWith, openOffice, type Office } from './office';

let office: Office;
const boss = () => office.as('boss');

beforeAll(async () => {
  office = await openOffice({
    connections: [
      { id: 'mail', tools: { send_email: { email_kind: 'marketing' } } },
      { id: 'scarce', limits: { per_day: 1 }, tools: { '*': {} } },
    ],
  });
});
afterAll(() => office.close());

const statusOf = async ({ id }) => (await boss().run('approvals.get', { id })).status;
const untilWithdrawn = (proposal) =>
  waitFor(async () => (await statusOf(proposal)) === 'withdrawn');

async function proposeWith(secret: string, text: string) {
  const call = await office.toolgate.as(secret).call('notes__save_note', { text });
  return { id: call.approval.id, call };
}

async function expectToRun(proposal) {
  await boss().run('approvals.approve', { id: proposal.id });
  await waitFor(async () => {
    const { call_status } = await boss().run('approvals.get', { id: proposal.id });
    return call_status === 'succeeded';
  });
}

test.each([
  [
    'an emergency stop',
    'agent_off',
    (on) => boss().run('workspace.update', { agents_stopped: on }),
  ],
  ['a switch-off', 'agent_off', (on) => boss().run('agents.update', { id: 'night', enabled: !on })],
  [
    'a pause of e-mail',
    'email_paused',
    (on) => boss().run('workspace.update', { email: { paused_kinds: on ? ['marketing'] : [] } }),
  ],
])('during %s, approving does not use a proposal up', async (text, code, setStop) => {
  const proposal = await office.propose('night', { text }, 'mail__send_email');
  await setStop(true);
  const refusal = await boss()
    .run('approvals.approve', { id: proposal.id })
    .catch((error) => error);
  await setStop(false);

  expect(refusal).toMatchObject(failsWith(code));
  expect(refusal.problem.why).toContain('still pending');
  await expectToRun(proposal);
  expect(office.runsOf(text)).toBe(1);
});

test('an approved call that waits out a limit ends as soon as it is cancelled', async () => {
  const proposal = await office.propose('night', { text: 'parked' }, 'scarce__save_note');
  await office.as('night').call('scarce__get_echo');
  await boss().run('approvals.approve', { id: proposal.id });
  await office.as('night').run('calls.cancel', { id: proposal.call.id });

  expect(await office.outcome(proposal)).toMatchObject({
    status: 'refused',
    error: { code: 'cancelled' },
  });
  expect(office.runsOf('parked')).toBe(0);
}, 60_000);

describe('an agent’s proposals', () => {
  const hire = async (id: string) => (await boss().run('agents.create', { id })).key;
  const rotate = (id: string, more = {}) => boss().run('agents.keys.rotate', { id, ...more });
  const revoke = (id: string, key) => boss().run('agents.keys.revoke', { id, key_id: key.id });

  test('are withdrawn with the key that made them, and its other keys’ are not', async () => {
    const first = await hire('twice');
    const second = await boss().run('agents.keys.create', { id: 'twice' });
    const [gone, kept] = [
      await proposeWith(first.secret, 'a'),
      await proposeWith(second.secret, 'b'),
    ];
    await revoke('twice', first);

    await untilWithdrawn(gone);
    await expect(boss().run('approvals.approve', { id: gone.id })).rejects.toThrow('was revoked');
    const seen = await office.toolgate
      .as(second.secret)
      .run('calls.get', { id: gone.call.id, wait: 10 });
    expect(seen.error).toMatchObject({
      code: 'withdrawn',
      why: expect.stringContaining('revoked'),
    });
    expect((await proposeWith(second.secret, 'a')).id).not.toBe(gone.id);
    await expectToRun(kept);
  });

  test.each([0, 60])(
    'pass to each successor (grace: %i s), and end with the last',
    async (grace) => {
      const id = `heir-${grace}`;
      const first = await hire(id);
      const [run, waiting] = [
        await proposeWith(first.secret, 'a'),
        await proposeWith(first.secret, 'b'),
      ];
      const second = await rotate(id, { current_key: first.secret, grace_seconds: grace });
      await rotate(id, { current_key: second.secret, grace_seconds: grace });
      await expectToRun(run);

      await rotate(id);
      await untilWithdrawn(waiting);
    },
  );

  test('end with a revoked successor only once their own key has stopped working', async () => {
    const first = await hire('undone');
    const proposal = await proposeWith(first.secret, 'a');
    await revoke(
      'undone',
      await rotate('undone', { current_key: first.secret, grace_seconds: 60 }),
    );
    await expectToRun(proposal);
  });

  test('that were stored without their key’s id are withdrawn with any of its keys', async () => {
    const key = await hire('upgraded');
    const proposal = await proposeWith(key.secret, 'a');
    const backstage = await openBackstage(office.toolgate.env);
    const { modifiedCount } = await backstage.database
      .collection('approval_proposals')
      .updateOne({ _id: proposal.id }, { $unset: { 'call.key_id': '' } })
      .finally(() => backstage.close());
    expect(modifiedCount).toBe(1);

    await revoke('upgraded', key);
    await untilWithdrawn(proposal);
  });

  test('outlive a key that merely expires', async () => {
    const key = await hire('brief');
    const proposal = await proposeWith(key.secret, 'a');
    await rotate('brief', { grace_seconds: 1 });
    await waitFor(() =>
      office.toolgate
        .as(key.secret)
        .run('tools.list', {})
        .then(
          () => false,
          () => true,
        ),
    );
    await boss().run('agents.keys.create', { id: 'brief' });
    await expectToRun(proposal);
  });

  test('are withdrawn when the file gives it another key', async () => {
    const proposal = await office.propose('batch', { text: 'of the file' });
    const { toolgate, config } = office;
    const agents = config.agents.map((agent) =>
      agent.id === 'batch' ? { ...agent, key: secretOf('a new key') } : agent,
    );
    await toolgate
      .as(toolgate.operatorKey)
      .run('config.apply', { config: withSecrets({ ...config, agents }) });
    await untilWithdrawn(proposal);
  });
});
