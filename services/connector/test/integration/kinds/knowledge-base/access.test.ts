import { secretOf, startToolgate, type TestToolgate } from '@toolgate/testing';

let toolgate: TestToolgate;
const as = (who: string) => toolgate.as(secretOf(who));

const LISTS = {
  by_people: { people: ['inside'] },
  by_agents: { agents: ['insiders'] },
  by_tool: { tools: { '*': {}, read: { people: ['inside', 'admin'] } } },
};

beforeAll(async () => {
  const listed = Object.entries({ ...LISTS, open: {} });
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }, { id: 'inside' }, { id: 'outside' }],
      agents: [{ id: 'insiders', acts_for: ['inside'] }],
      connections: listed.map(([id, lists]) => ({ id, knowledge_base: {}, ...lists })),
    },
  });
});
afterAll(() => toolgate?.stop());

async function outcomesFor(who: string, id: string): Promise<string[]> {
  const target = { id, document_id: who };
  const attempts = [
    () => as(who).run('documents.add', { ...target, title: 'Pay', text: 'Salaries' }),
    () => as(who).run('documents.list', { id }),
    () => as(who).run('documents.get', target),
    () => as(who).run('documents.replace', { ...target, text: 'Bonuses' }),
    () => as(who).run('documents.remove', target),
  ];
  const outcomes = new Set<string>();
  for (const attempt of attempts) {
    outcomes.add(
      await attempt().then(
        () => 'done',
        ({ problem }) => problem.code,
      ),
    );
  }
  return [...outcomes];
}

test.each(Object.keys(LISTS))('a member who is left out %s reaches no document', async (id) => {
  expect(await outcomesFor('outside', id)).toEqual(['forbidden']);
  expect(await outcomesFor('inside', id)).toEqual(['done']);
  expect(await outcomesFor('ada', id)).toEqual(['done']);
});

test('a member who is taken off the list loses their own documents at once', async () => {
  const id = 'open';
  await as('outside').run('documents.add', { id, document_id: 'outside', title: 'A', text: 'B' });
  await as('ada').run('connections.policy.update', { id, people: ['inside'] });
  expect(await outcomesFor('outside', id)).toEqual(['forbidden']);
});
