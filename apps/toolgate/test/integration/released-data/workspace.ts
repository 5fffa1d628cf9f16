// What a sample holds. Each step goes through the public API of the release that is writing it.
import { createHmac } from 'node:crypto';
import { ToolgateClient } from '@toolgate/client';
import { MONID_KEY, secretOf, usd, waitFor, withSecrets } from '@toolgate/testing';

const PASSWORD = 'plum kettle harbour';
const HOOK_SECRET = 'the signing secret of the webhook';
const PAID = { provider: 'acme', endpoint: '/reviews' };
const PRICE = { type: 'PER_CALL', amount: usd(0.001) };

export const PAID_ENDPOINT = { ...PAID, price: PRICE, run: () => ({ micros: 900, output: {} }) };

/** Over a message's limit, so that it is stored in chunks. */
const large = (word: string) => `${word} `.repeat(700_000 / word.length);

export const clientsAt = (url: string) => (id: string) =>
  new ToolgateClient({ url, token: secretOf(id), retries: 0 });

type As = ReturnType<typeof clientsAt>;

/** The input of `config.apply`. It names no folder or port of the machine that writes the sample. */
export function application(monidUrl = 'http://127.0.0.1:1') {
  const save = (id: string) => ({
    id,
    tool: 'notes__save_note',
    arguments: { text: { $cel: `input.text + ", ${id} step"` } },
  });
  const env = { NOTES_KEY: '{{secrets.notes_key}}' };
  const rules = [
    { when: 'args.text.startsWith("Forbidden")', mode: 'blocked' },
    { when: 'args.text.endsWith("first step")', mode: 'needs_approval' },
  ];
  const config = withSecrets({
    workspace: { id: 'acme', approvals: { lapse_seconds: 1, unattended_lapse_seconds: 900 } },
    people: [
      { id: 'ada', role: 'owner', email: 'ada@example.com' },
      { id: 'ben', role: 'admin' },
      { id: 'cleo' },
    ],
    agents: [{ id: 'proven', level: 4 }, { id: 'novice' }, { id: 'aide', acts_for: ['cleo'] }],
    secrets: [{ name: 'notes_key', value: 'replaced through the API', hosts: ['notes-server'] }],
    connections: [
      {
        id: 'notes',
        mcp: { command: 'notes-server', env },
        tools: { get_note: {}, save_note: { rules } },
      },
      { id: 'wiki', knowledge_base: {}, tools: { '*': {} } },
    ],
    workflows: [{ id: 'flow', agent: 'proven', steps: [save('first'), save('second')] }],
    triggers: [
      {
        id: 'hook',
        agent: 'proven',
        workflow: 'flow',
        webhook: { scheme: 'github', secret: HOOK_SECRET },
      },
    ],
    monid: {
      api_key: MONID_KEY,
      base_url: monidUrl,
      opening_credits_usd: 1,
      endpoints: [{ id: 'reviews', ...PAID, agents: ['proven'], read_only: true }],
    },
  });
  return { config, directory: '/' };
}

function signedEvent(text: string) {
  const body = JSON.stringify({ text });
  const signature = createHmac('sha256', HOOK_SECRET).update(body).digest('hex');
  return { method: 'POST', body, headers: { 'x-hub-signature-256': `sha256=${signature}` } };
}

async function addSettings(url: string, as: As) {
  const ada = as('ada');
  const secret = { name: 'notes_key', value: 'the secret in the vault', hosts: ['notes-server'] };
  await ada.run('secrets.set', secret);
  await ada.run('connections.refresh', { id: 'notes' });
  await ada.run('retention.set', { arguments_days: 3650 });
  await ada.run('billing.grant', { amount_usd: 5, reference: 'invoice-1' });
  for (const [document_id, text] of [
    ['refunds', 'Refunds take five days.'],
    ['long', large('shipping')],
  ]) {
    await ada.run('documents.add', { id: 'wiki', document_id, title: document_id, text });
  }

  const link_token = new URL((await ada.run('people.invite', { id: 'ada' })).url).hash.slice(1);
  const body = JSON.stringify({ link_token, password: PASSWORD });
  await fetch(`${url}/v1/password`, { method: 'POST', body, headers: { origin: url } });

  const kept = await ada.run('agents.keys.create', { id: 'proven' });
  const revoked = await ada.run('agents.keys.create', { id: 'proven' });
  await ada.run('agents.keys.revoke', { id: 'proven', key_id: revoked.id });
  return { key: kept.secret, revokedKey: revoked.secret, password: PASSWORD };
}

async function addEndedCalls(as: As) {
  const [ada, proven, novice] = ['ada', 'proven', 'novice'].map(as);
  const save = (text: string) => novice.call('notes__save_note', { text });
  const [approved, declined] = [await save(large('approved')), await save('Declined')];
  const withdrawn = await save('Withdrawn');
  await ada.run('approvals.approve', { id: approved.approval.id, reason: 'Checked' });
  await ada.run('approvals.decline', { id: declined.approval.id, reason: 'Not now' });
  await novice.run('calls.cancel', { id: withdrawn.id });
  for (const { id } of [approved, declined, withdrawn]) await novice.wait(id);

  const [text, idempotencyKey] = [large('saved'), 'once'];
  const keyed = await proven.call('notes__save_note', { text }, { idempotencyKey });
  const refused = await proven.call('notes__save_note', { text: 'Forbidden by a rule' });
  const paid = await proven.call('monid__reviews');
  return {
    endedCalls: [approved, declined, withdrawn, keyed, refused, paid].map(({ id }) => id),
    keyed: { id: keyed.id, text, idempotencyKey },
  };
}

/** Gives what a later release needs to check that all of it is still there. */
export async function fillWorkspace(url: string) {
  const as = clientsAt(url);
  const credentials = await addSettings(url, as);
  await waitFor(async () => (await as('proven').call('notes__get_note', { text: 'Up' })).result);
  const calls = await addEndedCalls(as);
  const pending = await as('novice').call('notes__save_note', { text: large('pending') });

  await fetch(`${url}/v1/hooks/acme/hook`, signedEvent('Before'));
  const run = await waitFor(async () => {
    const [{ id }] = (await as('ada').run('workflows.runs.list', {})).items;
    const [step] = (await as('ada').run('workflows.runs.get', { id })).steps;
    return step.approval_id && { id, approvalId: step.approval_id };
  });
  return {
    ...credentials,
    ...calls,
    pending: { id: pending.id, approvalId: pending.approval.id, text: large('pending') },
    run,
    events: { seen: signedEvent('Before'), unseen: signedEvent('After') },
  };
}

/** What the release answers about its data, less what depends on the clock. */
export async function readReplies(url: string, endedCalls: string[]) {
  const requests = [
    ...['workspace.get', 'retention.get', 'secrets.list', 'billing.ledger'].map((name) => [name]),
    ...['audit.key', 'people.list', 'workflows.list', 'triggers.list', 'monid.endpoints.list'].map(
      (n) => [n],
    ),
    ...['proven', 'novice', 'aide'].map((id) => ['agents.get', { id }]),
    ...['refunds', 'long'].map((document_id) => ['documents.get', { id: 'wiki', document_id }]),
    ...endedCalls.map((id) => ['activity.get', { id }]),
    ['agents.keys.list', { id: 'proven' }],
    ['connections.tools.list', { id: 'notes' }],
    ['triggers.events', { id: 'hook' }],
    ['approvals.list', { status: 'declined' }],
  ];
  const withoutClock = (key: string, value: unknown) =>
    key === 'expires_at' || key === 'last_used_at' ? undefined : value;
  const replies = [];
  for (const [operation, input = {}] of requests) {
    const reply = await clientsAt(url)('ada').run(operation, input);
    const asJson = JSON.stringify(reply, withoutClock).replaceAll(url, '{url}');
    replies.push({ operation, input, reply: JSON.parse(asJson) });
  }
  return replies;
}

/** Kills audit, approval and the connector, and leaves each an event to read. */
export async function leaveEventsUnread(url: string, kill: (service: string) => Promise<void>) {
  const as = clientsAt(url);
  const save = async (agent: string, text: string) =>
    (await as(agent).call('notes__save_note', { text })).id;
  const withoutAnswer = (agent: string, text: string, onBehalfOf?: string) =>
    void as(agent)
      .call('notes__save_note', { text }, { onBehalfOf })
      .catch(() => undefined);

  await kill('audit');
  await as('ada').run('agents.create', { id: 'latecomer' });
  const text = large('unrecorded');
  const unrecorded = { id: await save('proven', text), text };
  await Promise.all([kill('approval'), kill('connector')]);
  withoutAnswer('aide', 'Never proposed', 'cleo');
  withoutAnswer('proven', 'Never sent');
  return unrecorded;
}
