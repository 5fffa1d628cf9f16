import {
  addDocument,
  createConnection,
  getDocument,
  listDocuments,
  removeConnection,
  removeDocument,
  replaceDocument,
} from '@toolgate/contracts/connector';
import { secretOf, startToolgate, waitFor, type TestToolgate } from '@toolgate/testing';
import fc from 'fast-check';
import mongoose from 'mongoose';
import type { Found } from '../../../../src/kinds/knowledge-base/search';
import { countPages, pageIn } from '../../../../src/kinds/knowledge-base/text';

const id = 'kb';
let toolgate: TestToolgate;

const as = (who: string) => toolgate.as(secretOf(who));
const connect = (name: string) =>
  as('owner').run(createConnection, { id: name, knowledge_base: {} });
const add = (document_id: string, text: string, who = 'owner') =>
  as(who).run(addDocument, { id, document_id, title: document_id, text });
const search = async (query: string, base = id) =>
  (await as('scout').call(`${base}__search`, { query })).result
    ?.structuredContent as unknown as Found;
const idsFor = async (query: string, base = id) =>
  (await search(query, base)).results.map((each) => each.document_id);

beforeAll(async () => {
  toolgate = await startToolgate({
    processes: { connector: 2 },
    config: {
      workspace: { id: 'acme' },
      people: [
        { id: 'owner', role: 'owner' },
        { id: 'member', role: 'member' },
      ],
      agents: [{ id: 'scout' }],
    },
  });
  await connect(id);
  await add('travel', 'Travel policy: the policy is that every policy applies.');
  await add('leave', 'Leave policy. Ask people@acme.example.');
  await add('handbook', `${'Nothing of note here. '.repeat(500)}Refunds take ten days.`);
});

afterAll(() => toolgate.stop());

test('a new agent searches at once, and a rare word outranks a common one', async () => {
  const { matches, results } = await search('what is the refund policy?');
  expect(matches).toBe(3);
  expect(results[0]).toMatchObject({ document_id: 'handbook', page: 2, pages: 2 });
  expect(results[0]?.snippet).toMatch(/^….{0,90}Refunds take ten days\.$/);
  const { result } = await as('scout').call('kb__read', { document_id: 'handbook', page: 2 });
  expect(result?.structuredContent).toMatchObject({ text: expect.stringMatching(/ten days\.$/) });
  expect(
    (await as('scout').call('kb__read', { document_id: 'handbook', page: 3 })).error?.why,
  ).toContain('is 2');
});

test('an e-mail address can be searched for, more often than an outside tool may be called', async () => {
  const answers = await Promise.all(
    Array.from({ length: 35 }, () => idsFor('people@acme.example')),
  );
  expect(new Set(answers.map(String))).toEqual(new Set(['leave']));
});

test('every replica finds what was last written, and each change is audited without its text', async () => {
  const everywhere = (query: string) => Promise.all(Array.from({ length: 6 }, () => idsFor(query)));
  const target = { id, document_id: 'note' };
  await add('note', '\uFEFFaardvark\r\nline', 'member');
  expect((await as('owner').run(getDocument, target)).text).toBe('aardvark\nline');
  expect((await everywhere('aardvark')).flat()).toHaveLength(6);
  await as('member').run(replaceDocument, { ...target, text: 'zebra' });
  expect((await everywhere('aardvark')).flat()).toEqual([]);
  await as('owner').run(removeDocument, target);
  expect((await everywhere('zebra')).flat()).toEqual([]);

  const audit = async () => (await toolgate.fetch('/v1/audit', { token: secretOf('owner') })).text;
  await waitFor(async () => (await audit()).includes('document.removed'));
  expect(await audit()).toContain('document.replaced');
  expect(await audit()).not.toMatch(/aardvark|zebra/);
});

test('documents are listed in pages, and bad changes are refused', async () => {
  const first = await as('member').run(listDocuments, { id, limit: 2 });
  const second = await as('member').run(listDocuments, { id, cursor: first.next_cursor as string });
  expect([...first.items, ...second.items].map(({ title }) => title)).toEqual([
    'handbook',
    'leave',
    'travel',
  ]);
  await expect(add('leave', 'Again')).rejects.toThrow('already exists');
  await expect(add('huge', 'a'.repeat(1_000_001))).rejects.toThrow('1,000,000');
  await expect(as('member').run(removeDocument, { id, document_id: 'leave' })).rejects.toThrow(
    'Only the person',
  );
});

test('words are found in text that has no spaces between them', async () => {
  await add('zh', `${'这里没有重要内容。'.repeat(1000)}我们的退款政策是十天内使用PayPal退还。`);
  await add('ja', '出張の経費は翌月に精算します。');
  await add('th', 'นโยบายการคืนเงินภายในสิบวัน');
  const { results } = await search('退款政策是什么');
  expect(results).toMatchObject([
    { document_id: 'zh', page: 2, snippet: expect.stringContaining('退款政策') },
  ]);
  expect(await idsFor('経費の精算')).toEqual(['ja']);
  expect(await idsFor('คืนเงิน')).toEqual(['th']);
  expect((await search('paypal')).results).toMatchObject([{ document_id: 'zh', page: 2 }]);
  expect(await idsFor('pal')).toEqual([]);
});

test('documents stay in their own connection, and are erased with it', async () => {
  await connect('other');
  expect(await idsFor('policy', 'other')).toEqual([]);
  await as('owner').run(removeConnection, { id });
  await connect(id);
  expect(await idsFor('policy')).toEqual([]);
  const database = await mongoose.createConnection(toolgate.env.MONGODB_URL as string).asPromise();
  const stored = () => database.collection('connector_documents').countDocuments();
  await add('kept', 'The only one left.');
  await waitFor(async () => (await stored()) === 1).finally(() => database.close());
});

test('a document’s pages add up to it, and split no character', () => {
  const piece = fc.tuple(fc.constantFrom('word ', '\n', 'x', '😀'), fc.nat(5000));
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    const text = pieces.map(([unit, times]) => unit.repeat(times)).join('');
    const pages = Array.from({ length: countPages(text) }, (_, index) => pageIn(text, index + 1));
    return pages.map((page) => Buffer.from(page).toString()).join('') === text;
  });
  fc.assert(property, { seed: 1 });
});
