import { listAudit } from '@toolgate/contracts/audit';
import {
  discardWriteUp,
  draftWriteUp,
  getWriteUp,
  listWriteUps,
  sendWriteUp,
} from '@toolgate/contracts/guide-generator';
import {
  addPerson,
  secretOf,
  startPlainServer,
  startToolgate,
  waitFor,
  type PlainServer,
  type TestToolgate,
} from '@toolgate/testing';

let toolgate: TestToolgate;
let receiver: PlainServer;
const as = (id: string) => toolgate.as(secretOf(id));
const draft = (agent: string, title: string, more = {}) =>
  as(agent).run(draftWriteUp, {
    kind: 'problem_report',
    title,
    text: `About ${title} & more`,
    ...more,
  });
const titlesFor = async (person: string) =>
  (await as(person).run(listWriteUps, {})).items.map(({ title }) => title);
const refusal = (code: string) => ({ problem: { code } });

beforeAll(async () => {
  receiver = await startPlainServer();
  toolgate = await startToolgate({
    env: { TOOLGATE_REPORT_URL: `${receiver.url}/new?labels=agent` },
    config: {
      workspace: { id: 'acme' },
      people: [
        { id: 'ada', role: 'owner' },
        { id: 'ben', role: 'admin' },
        { id: 'cleo' },
        { id: 'dan' },
      ],
      agents: [
        { id: 'aide', acts_for: ['cleo'] },
        { id: 'night' },
        { id: 'shared', acts_for: ['cleo', 'dan'] },
      ],
      notifications: [
        {
          id: 'hook',
          kind: 'webhook',
          url: `${receiver.url}/hook`,
          secret: `whsec_${'A'.repeat(32)}`,
        },
      ],
    },
  });
});
afterAll(async () => {
  await toolgate.stop();
  receiver.stop();
});

test('a draft is for its person alone, or for owners and admins if unattended', async () => {
  const { id } = await draft('aide', 'mine');
  await draft('night', 'unattended');
  expect(await Promise.all(['cleo', 'dan', 'ada', 'ben'].map(titlesFor))).toEqual([
    ['mine'],
    [],
    ['unattended'],
    ['unattended'],
  ]);
  for (const operation of [getWriteUp, sendWriteUp, discardWriteUp]) {
    await expect(as('ada').run(operation, { id })).rejects.toMatchObject(refusal('not_found'));
    await expect(as('aide').run(operation, { id })).rejects.toMatchObject(refusal('forbidden'));
  }
  await as('cleo').run(discardWriteUp, { id });
  expect(await titlesFor('cleo')).toEqual([]);
});

test('only what a person sends leaves, once, and the link is left for them to open', async () => {
  await draft('aide', 'kept back');
  const { id } = await draft('aide', 'wanted');
  expect((await draft('aide', 'wanted')).id).toBe(id);
  expect(await as('cleo').run(getWriteUp, { id })).not.toHaveProperty('report_url');

  await as('cleo').run(sendWriteUp, { id });
  const { status, report_url } = await as('cleo').run(sendWriteUp, { id });
  expect(status).toBe('sent');
  expect(report_url).toBe(
    `${receiver.url}/new?labels=agent&title=wanted&body=About%20wanted%20%26%20more`,
  );
  await as('cleo').run(sendWriteUp, { id: (await draft('aide', 'last')).id });

  await waitFor(() => receiver.heard.some(({ body }) => body.includes('About last')));
  expect(
    receiver.heard.map(({ path, body }) => [path, JSON.parse(String(body)).data.title]),
  ).toEqual([
    ['/hook', 'Problem report from cleo: wanted'],
    ['/hook', 'Problem report from cleo: last'],
  ]);
  const audit = JSON.stringify(await as('ada').run(listAudit, {}));
  expect(audit).toContain('write_up.sent');
  expect(audit).not.toContain('kept back');
});

test('an agent names one of its own people, and drafts are bounded in size and number', async () => {
  await expect(draft('shared', 'whose')).rejects.toMatchObject(refusal('out_of_scope'));
  await expect(draft('aide', 'theirs', { on_behalf_of: 'dan' })).rejects.toMatchObject(
    refusal('out_of_scope'),
  );
  await expect(draft('aide', 'long', { text: 'x'.repeat(2501) })).rejects.toMatchObject(
    refusal('invalid_request'),
  );
  const tries = Array.from({ length: 12 }, (_, index) =>
    draft('shared', `n${index}`, { on_behalf_of: 'dan' }),
  );
  const failures = (await Promise.allSettled(tries)).filter(({ status }) => status === 'rejected');
  expect(failures).toMatchObject([
    { reason: refusal('conflict') },
    { reason: refusal('conflict') },
  ]);
  expect(await titlesFor('dan')).toHaveLength(10);
});

test('a newcomer with a removed person’s id gets none of their drafts, which leave room', async () => {
  const [earlier] = (await as('dan').run(listWriteUps, {})).items;
  await as('ada').run('people.remove', { id: 'dan' });
  const dan = toolgate.as(await addPerson(as('ada'), { id: 'dan' }));
  await expect(dan.run(getWriteUp, { id: earlier.id })).rejects.toMatchObject(refusal('not_found'));
  expect((await dan.run(listWriteUps, {})).items).toEqual([]);

  const { id } = await draft('shared', earlier.title, { on_behalf_of: 'dan' });
  expect((await dan.run(listWriteUps, {})).items).toMatchObject([{ id }]);
});
