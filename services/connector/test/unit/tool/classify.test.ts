import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { classifyTool } from '../../../src/tool/classify';

const SEEDED = { seed: 4, numRuns: 1000 };
const HARMLESS = { destructiveHint: false };
const READ_ONLY = { readOnlyHint: true };

const classify = (name, annotations?, known?) =>
  classifyTool({ name, inputSchema: {}, annotations }, known);
const names = (list) => list.trim().split(/\s+/);

test.each(
  names(`
    list_posts get_budget getBudget GET-BUDGET posts.list list_refunds get_order search_messages
    slack_list_channels brave_web_search pull_request_read list_merge_requests message_get
    get_deleted_items get_start_time count_rows git_status list_users_and_groups getHTTPHeaders`),
)('%s is a read without risks', (name) => {
  expect(classify(name)).toEqual({ permission: 'read', risks: [] });
});

test.each(
  names(`
    get_or_create_x read_and_delete mark_as_read mark_read execute_query run_query list_clear
    search_and_replace find_and_modify set_status findOneAndUpdate add_to_list share_list
    list_items_delete refund_order git_commit post_message`),
)('%s is no read, whatever its server says', (name) => {
  expect(classify(name).permission).not.toBe('read');
  expect(classify(name, READ_ONLY).permission).not.toBe('read');
});

test.each([
  ...names('echo query bump_status scramble_list git_fetch get_and_frobnicate order_list 删除'),
  '',
  `get_${'a'.repeat(1000)}_delete`,
])('%s is a risky write unless its server calls it a read', (name) => {
  expect(classify(name).permission).toBe('write');
  expect(classify(name).risks).toContain('destructive');
  expect(classify(name, { readOnlyHint: 'true' }).permission).toBe('write');
  expect(classify(name, READ_ONLY)).toEqual({ permission: 'read', risks: [] });
});

test.each([
  ['create_issue', undefined, 'write', ['destructive']],
  ['create_issue', { destructiveHint: true }, 'write', ['destructive']],
  ['create_issue', HARMLESS, 'write', []],
  ['get_token', { readOnlyHint: false }, 'write', ['destructive']],
  ['get_token', { destructiveHint: true }, 'write', ['destructive']],
  ['get_token', { ...READ_ONLY, destructiveHint: true }, 'read', []],
  ['delete_file', HARMLESS, 'delete', ['destructive']],
  ['trash_message', HARMLESS, 'delete', ['destructive']],
  ['execute_sql', HARMLESS, 'write', ['destructive']],
  ['update_budget', HARMLESS, 'spending', ['money']],
  ['set_bids', HARMLESS, 'spending', ['money']],
  ['create_refund', HARMLESS, 'spending', ['money']],
  ['create_invoice', HARMLESS, 'write', ['money']],
  ['pause_campaign', HARMLESS, 'write', ['pauses']],
  ['publish_page', HARMLESS, 'write', ['publishes']],
  ['slack_post_message', HARMLESS, 'write', ['sends']],
  ['post_tweet', HARMLESS, 'write', ['publishes', 'social_post']],
  ['create_post', HARMLESS, 'write', ['publishes', 'social_post']],
  ['linkedin_share', HARMLESS, 'write', ['publishes', 'social_post']],
  ['like_tweet', HARMLESS, 'write', []],
])('%s with %j is %s with risks %j', (name, annotations, permission, risks) => {
  expect(classify(name, annotations)).toEqual({ permission, risks });
});

test.each([
  ['send_email', 'general'],
  ['sendEMail', 'general'],
  ['email_customer', 'general'],
  ['gmail_send_message', 'general'],
  ['schedule_email', 'general'],
  ['reply_to_email', 'reply'],
  ['send_campaign', 'marketing'],
  ['send_invoice', 'billing'],
  ['email_invoice', 'billing'],
  ['invite_user', 'invitation'],
  ['send_sms', undefined],
  ['list_emails', undefined],
  ['create_email_draft', undefined],
  ['email_delete', undefined],
])('%s sends e-mail of kind %s', (name, kind) => {
  expect(classify(name).email_kind).toBe(kind);
});

test('the catalogue stands, and the rest is proposed', () => {
  const known = { permission: 'spending', risks: ['money'], email_kind: 'billing' };
  expect(classify('get_report', READ_ONLY, known)).toEqual(known);
  expect(classify('run_report', {}, { permission: 'read' })).toEqual({
    permission: 'read',
    risks: [],
  });
  expect(classify('create_issue', {}, { risks: [] })).toEqual({ permission: 'write', risks: [] });
  expect(classify('get_report', READ_ONLY, { risks: ['money'] }).permission).toBe('write');
  expect(classify('tidy', HARMLESS, { permission: 'delete' }).risks).toEqual(['destructive']);
});

test('no hint lowers what a name with a change in it implies', () => {
  const word = fc.constantFrom(...names('get list read and to post budget email user status'));
  const verb = fc.constantFrom(...names('create delete send publish pause pay update'));
  const name = fc
    .tuple(fc.array(word), verb, fc.array(word))
    .map((parts) => parts.flat().join('_'));
  const hints = fc.record(
    { readOnlyHint: fc.boolean(), destructiveHint: fc.boolean() },
    { requiredKeys: [] },
  );
  const property = fc.property(name, hints, (written, annotations) => {
    const floor = classify(written, HARMLESS);
    expect(floor.permission).not.toBe('read');
    expect(classify(written, annotations)).toEqual({
      ...floor,
      risks: expect.arrayContaining(floor.risks),
    });
  });
  fc.assert(property, SEEDED);
});

describe('the tools of published servers', () => {
  const folder = new URL('../../data/tool-lists/', import.meta.url);
  const tools = readdirSync(folder).flatMap(
    (file) => JSON.parse(readFileSync(new URL(file, folder), 'utf8')).tools,
  );
  const labelled = (label, isWrong) =>
    tools
      .filter((tool) => tool.labels.includes(label))
      .filter((tool) => isWrong(classify(tool.name, tool.annotations), tool))
      .map((tool) => tool.name);

  test('no change passes as a read, with or without its annotations', () => {
    expect(tools).toHaveLength(363);
    expect(labelled('change', ({ permission }) => permission === 'read')).toEqual([]);
    expect(labelled('change', (_, { name }) => classify(name).permission === 'read')).toEqual([]);
  });

  test('only the known few reads wait', () => {
    expect(labelled('read', ({ permission }) => permission !== 'read')).toEqual([
      'hubspot-generate-feedback-link',
      'API-post-search',
      'API-query-data-source',
    ]);
  });

  test('only the known few risks are missed', () => {
    expect(labelled('money', ({ risks }) => !risks.includes('money'))).toEqual([]);
    expect(labelled('sends', ({ risks }) => !risks.includes('sends'))).toEqual(['verify_send_as']);
    expect(labelled('email', (found) => !found.email_kind)).toEqual([
      'send_message',
      'verify_send_as',
    ]);
  });
});
