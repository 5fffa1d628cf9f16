import { createHmac } from 'node:crypto';
import { approve } from '@toolgate/contracts/approval';
import type { ConfigInput } from '@toolgate/contracts/config';
import {
  openBackstage,
  roomyConnection,
  secretOf,
  SignInBrowser,
  startHttpToolServer,
  startOAuthToolServer,
  startToolgate,
  temporaryDirectory,
  waitFor,
  withSecrets,
} from '@toolgate/testing';
import { stopEverything, toolgate as command } from './command';

const [OLD_PASSWORD, NEW_PASSWORD] = ['plum kettle harbour', 'quince ladder meadow'];
const [OLD_HOOK, NEW_HOOK] = ['the first signing secret', 'the second signing secret'];
const NEW_KEY = secretOf('a new key');
const REDIRECT = 'http://127.0.0.1:1/callback';
const VERIFIER = 'dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk';
const CHALLENGE = 'E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM';

let toolgate, server, vendor, backstage, config: ConfigInput;
/** What there was when the backup was taken. */
const had = {};
let printed: string;

const folder = temporaryDirectory();
const as = (id: string) => toolgate.as(secretOf(id));
const ada = () => as('ada');
const operator = () => toolgate.as(toolgate.operatorKey);
const options = () => ({ cwd: folder, env: toolgate.env });
const post = (path: string, body: unknown, headers = {}) => toolgate.fetch(path, { body, headers });
const idsOf = ({ items }) => items.map(({ id }) => id).sort();

async function works(token: string): Promise<boolean> {
  return (await toolgate.fetch('/v1/tools', { token })).status !== 401;
}

async function signIn(person: string, password: string): Promise<string | undefined> {
  const body = JSON.stringify({ email: `${person}@example.com`, password });
  const headers = { origin: toolgate.url };
  const reply = await fetch(`${toolgate.url}/v1/session`, { method: 'POST', body, headers });
  return reply.headers.getSetCookie()[0]?.split(';')[0];
}

async function isOpen(cookie: string): Promise<boolean> {
  return (await toolgate.fetch('/v1/me', { headers: { cookie } })).status === 200;
}

const ownLink = async (id: string) =>
  new URL((await as(id).run('people.invite', { id })).url).hash.slice(1);

const setPassword = (link_token: string, password: string) =>
  post('/v1/password', { link_token, password }, { origin: toolgate.url });

async function askForTokens(fields: Record<string, string>) {
  const body = new URLSearchParams(fields);
  return (await fetch(`${toolgate.url}/oauth/token`, { method: 'POST', body })).json();
}

/** Goes through the consent page with a session's cookie. */
async function connectApp(session: string) {
  const registration = { redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none' };
  const { client_id } = (await post('/oauth/register', registration)).body;
  const client = { client_id, redirect_uri: REDIRECT };
  const query = { response_type: 'code', code_challenge: CHALLENGE, code_challenge_method: 'S256' };
  const cookies = [session];
  let url = `${toolgate.url}/oauth/authorize?${new URLSearchParams({ ...client, ...query })}`;
  for (let form = {}; !url.startsWith(REDIRECT);) {
    const headers = { cookie: cookies.join('; '), origin: toolgate.url };
    const reply = await fetch(url, { ...form, headers, redirect: 'manual' });
    cookies.push(...reply.headers.getSetCookie().map((line) => line.split(';')[0]));
    expect(reply.status).toBeLessThan(400);
    const body = new URLSearchParams('action=allow&permission=read');
    form = reply.status === 200 ? { method: 'POST', body } : {};
    url = new URL(reply.headers.get('location') ?? url, url).href;
  }
  const code = new URL(url).searchParams.get('code');
  const grant = { grant_type: 'authorization_code', code, code_verifier: VERIFIER };
  const { refresh_token } = await askForTokens({ ...client, ...grant });
  return { refresh: () => askForTokens({ client_id, grant_type: 'refresh_token', refresh_token }) };
}

async function signedInAtVendor(): Promise<string[]> {
  const { items } = await ada().run('connections.sign-ins', { id: 'crm' });
  return items.map(({ account }) => account);
}

async function setHook(secret: string) {
  const id = 'hook';
  await ada().run('triggers.set', { id, agent: 'steady', webhook: { scheme: 'github', secret } });
  const { version } = await ada().run('triggers.review', { id });
  await ada().run('triggers.enable', { id, version });
}

async function collectionsHolding(text: string): Promise<string[]> {
  const holding = [];
  for (const collection of await backstage.database.collections()) {
    const documents = await collection.find({}, { raw: true }).toArray();
    if (documents.some((bson: Buffer) => bson.includes(text)))
      holding.push(collection.collectionName);
  }
  return holding;
}

async function makeWhatWillEnd() {
  had.key = await ada().run('agents.keys.create', { id: 'steady' });
  had.expiring = await ada().run('agents.keys.create', { id: 'steady' });
  had.aidesKey = await ada().run('agents.keys.create', { id: 'aide' });
  await as('cleo').run('consents.give', { agent: 'aide', key: had.aidesKey.id });

  await setPassword(await ownLink('ben'), OLD_PASSWORD);
  had.session = await signIn('ben', OLD_PASSWORD);
  await setPassword(await ownLink('ada'), OLD_PASSWORD);
  had.keptSession = await signIn('ada', OLD_PASSWORD);
  had.link = await ownLink('ben');
  had.app = await connectApp(had.keptSession);
  [{ id: had.appId }] = (await ada().run('connected-apps.list', {})).items;
  had.renewedApp = await connectApp(had.keptSession);
  had.keptApp = await connectApp(had.keptSession);

  for (const person of ['ada', 'cleo', 'eve', 'gus']) {
    const { url } = await as(person).run('connections.sign-in', { id: 'crm' });
    await new SignInBrowser(`${person}@vendor`).signIn(url);
  }
  for (const [id, document_id] of [
    ['wiki', 'stays'],
    ['wiki', 'gone'],
    ['attic', 'gone'],
  ]) {
    await ada().run('documents.add', { id, document_id, title: 'A', text: `${document_id}_text` });
  }
  await setHook(OLD_HOOK);
  had.other = await operator().run('workspaces.create', {
    id: 'other',
    owner: { id: 'others-owner' },
  });

  had.sold = await operator().run('workspaces.create', { id: 'sold', owner: { id: 'seller' } });

  had.call = await as('steady').call('notes__save_note', { text: 'erased_text' });
  await ada().run(approve, { id: had.call.approval.id, reason: 'erased_reason' });
  await as('steady').run('calls.get', { id: had.call.id, wait: 20 });
  had.run = await ada().run('workflows.start', { id: 'save', input: { text: 'erased_input' } });
  had.step = await waitFor(async () => {
    const [step] = (await ada().run('workflows.runs.get', { id: had.run.id })).steps;
    return step.approval_id && step;
  });
}

async function handOver() {
  await toolgate.as(had.sold.token.secret).run('people.create', { id: 'buyer', role: 'owner' });
  const buyer = await operator().run('workspaces.reissue-token', { id: 'sold', person: 'buyer' });
  await toolgate.as(buyer.secret).run('people.remove', { id: 'seller' });
}

/** The backup has never heard of this value, which the file goes on giving. */
async function revokeANewKeyOfTheFile() {
  const agents = config.agents.map((one) =>
    one.id === 'rotated' ? { ...one, key: NEW_KEY } : one,
  );
  config = { ...config, agents };
  await operator().run('config.apply', {
    config: withSecrets(config),
    directory: toolgate.directory,
  });
  await ada().run('agents.keys.rotate', { id: 'rotated', grace_seconds: 0 });
}

async function endIt() {
  await ada().run(approve, { id: had.step.approval_id });
  await as('steady').run('calls.get', { id: had.step.call_id, wait: 20 });
  for (const id of [had.call.id, had.step.call_id]) await ada().run('activity.erase', { id });

  await ada().run('agents.keys.revoke', { id: 'steady', key_id: had.key.id });
  const expires_at = new Date().toISOString();
  await ada().run('agents.keys.update', { id: 'steady', key_id: had.expiring.id, expires_at });
  await as('cleo').run('consents.withdraw', { agent: 'aide', key: had.aidesKey.id });
  await as('cleo').run('connections.sign-out', { id: 'crm' });
  await as('eve').run('people.reissue-token', { id: 'eve' });
  await ada().run('people.update', { id: 'gus', email: 'gus@new.example.com' });
  await ada().run('sso.remove', {});
  await setPassword(had.link, NEW_PASSWORD);
  await ada().run('connected-apps.revoke', { id: had.appId });
  await had.renewedApp.refresh();
  await ada().run('people.remove', { id: 'dan' });
  await ada().run('agents.remove', { id: 'leaver' });
  await ada().run('connections.remove', { id: 'attic' });
  await setHook(NEW_HOOK);
  await handOver();
  await revokeANewKeyOfTheFile();
  await operator().run('workspaces.delete', { id: 'other' });
  await ada().run('documents.remove', { id: 'wiki', document_id: 'gone' });
}

/** MongoDB refuses one of the backup's documents, after the old data is gone and most is loaded. */
async function cutARestoreShort() {
  const validate = (validator) =>
    backstage.database.command({
      collMod: 'trigger_facts',
      validator,
      validationLevel: 'moderate',
    });
  await validate({ _id: { $ne: 'version' } });
  const { stderr } = await command(['restore', 'backup', '--overwrite'], options());
  expect(stderr).toContain('failed validation');
  await validate({});
}

async function restore(...flags: string[]): Promise<string> {
  const { stdout, ...ending } = await command(['restore', 'backup', ...flags], options());
  expect(ending).toEqual({ code: 0, stderr: '' });
  return stdout;
}

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  vendor = await startOAuthToolServer();
  const roles = {
    ada: 'owner',
    ben: 'owner',
    cleo: 'member',
    dan: 'member',
    eve: 'member',
    gus: 'member',
  } as const;
  const save = {
    id: 'save',
    tool: 'notes__save_note',
    arguments: { text: { $cel: 'input.text' } },
  };
  config = {
    workspace: { id: 'acme' },
    people: Object.entries(roles).map(([id, role]) => ({ id, role, email: `${id}@example.com` })),
    agents: [
      { id: 'steady' },
      { id: 'rotated' },
      { id: 'leaver' },
      { id: 'aide', acts_for: ['cleo'] },
    ],
    connections: [
      roomyConnection('notes', { url: server.url }),
      roomyConnection('crm', { url: vendor.url, oauth: { sign_in: 'each_member' } }),
      { id: 'wiki', knowledge_base: {} },
      { id: 'attic', knowledge_base: {} },
    ],
    sso: { issuer: 'http://127.0.0.1:1', client_id: 'toolgate', client_secret: 'a retired secret' },
    workflows: [{ id: 'save', agent: 'steady', steps: [save] }],
  };
  toolgate = await startToolgate({ config });
  backstage = await openBackstage(toolgate.env);

  await makeWhatWillEnd();
  expect(await command(['backup', 'backup'], options())).toMatchObject({ code: 0 });
  await endIt();
  await toolgate.kill('toolgate', { signal: 'SIGTERM' });
}, 120_000);

afterAll(async () => {
  await stopEverything();
  await backstage?.close();
  await Promise.all([toolgate?.stop(), server.stop(), vendor.stop()]);
});

describe('a restore over newer data, cut short and run again,', () => {
  beforeAll(async () => {
    await cutARestoreShort();
    printed = await restore('--overwrite');
    await toolgate.restart({ config });
  }, 120_000);

  test('revives no key or token that was revoked, rotated or given an end', async () => {
    const ended = [
      had.key.secret,
      had.expiring.secret,
      secretOf('rotated'),
      NEW_KEY,
      secretOf('eve'),
    ];
    for (const secret of ended) expect(await works(secret)).toBe(false);
    for (const id of ['steady', 'ada', 'cleo']) expect(await works(secretOf(id))).toBe(true);
    expect(printed).toContain('keys of agents: acme/rotated, acme/steady');
  });

  test('revives no removed person or agent, and no deleted workspace', async () => {
    expect(idsOf(await ada().run('people.list', {}))).toEqual(['ada', 'ben', 'cleo', 'eve', 'gus']);
    expect(idsOf(await ada().run('agents.list', {}))).not.toContain('leaver');
    expect(idsOf(await operator().run('workspaces.list', {}))).toEqual(['acme', 'sold']);
    for (const secret of [secretOf('dan'), secretOf('leaver'), had.other.token.secret]) {
      expect(await works(secret)).toBe(false);
    }
    await waitFor(async () => (await collectionsHolding('others-owner')).length === 0);
  });

  test('gives a workspace whose only owner has left to the owner who followed', async () => {
    expect(await works(had.sold.token.secret)).toBe(false);
    const { holder } = await operator().run('workspaces.reissue-token', { id: 'sold' });
    expect(holder.id).toBe('buyer');
  });

  test('revives no password, session or used link, and keeps the new password', async () => {
    expect([await isOpen(had.session), await isOpen(had.keptSession)]).toEqual([false, true]);
    expect((await setPassword(had.link, OLD_PASSWORD)).body.error.code).toBe('link_invalid');
    expect(await signIn('ben', OLD_PASSWORD)).toBeUndefined();
    expect(await signIn('ben', NEW_PASSWORD)).toBeDefined();
  });

  test('revives no revoked app, and no refresh token that was used', async () => {
    expect(await had.app.refresh()).toMatchObject({ error: 'invalid_grant' });
    expect(await had.renewedApp.refresh()).toMatchObject({ error: 'invalid_grant' });
    expect(await had.keptApp.refresh()).toHaveProperty('access_token');
  });

  test('revives no consent or vendor sign-in', async () => {
    expect(await signedInAtVendor()).toEqual(['ada', 'eve']);
    const { url } = await as('cleo').run('connections.sign-in', { id: 'crm' });
    await new SignInBrowser('cleo@vendor').signIn(url);
    const call = await toolgate.as(had.aidesKey.secret).call('crm__get_account');
    expect(call.error.why).toContain('have not allowed this key');
  });

  test('undoes no reset, and revives no address that a link could be sent to', async () => {
    expect(await as('gus').run('people.me', {})).toMatchObject({
      email: 'gus@new.example.com',
      last_reset: { by: 'ada', cause: 'email' },
    });
  });

  test('revives no single sign-on provider', async () => {
    expect((await ada().run('sso.get', {})).provider).toBeNull();
  });

  test('hands nobody the accounts of a person whom it left without a token', async () => {
    await ada().run('people.invite', { id: 'eve' });
    expect(await signedInAtVendor()).not.toContain('eve');
  });

  test('starts nothing for a webhook’s replaced secret', async () => {
    const signature = createHmac('sha256', OLD_HOOK).update('{}').digest('hex');
    await post('/v1/hooks/acme/hook', '{}', { 'x-hub-signature-256': `sha256=${signature}` });
    const { items } = await ada().run('triggers.events', { id: 'hook' });
    expect(items).toMatchObject([{ outcome: 'off' }]);
  });

  test('revives no erased call, even one that still waited, and no removed document', async () => {
    for (const text of ['erased_text', 'erased_reason', 'erased_input', 'gone_text']) {
      expect([text, await collectionsHolding(text)]).toEqual([text, []]);
    }
    const { items } = await ada().run('documents.list', { id: 'wiki' });
    expect(items).toMatchObject([{ document_id: 'stays' }]);
    expect((await ada().run('approvals.list', { status: 'pending' })).items).toEqual([]);
  });

  test('puts what it ended in a log that verifies', async () => {
    const entries = async (action) => (await ada().run('audit.list', { action })).items;
    await waitFor(async () => (await entries('call.erased')).length === 2);
    await waitFor(async () => (await entries('person.removed')).length === 1);
    expect(await ada().run('audit.verify', {})).toMatchObject({ valid: true });
  });
});

describe('a restore without newer data', () => {
  beforeAll(async () => {
    await toolgate.kill('toolgate', { signal: 'SIGTERM' });
    await backstage.database.dropDatabase();
    printed = await restore();
  }, 60_000);

  test('keeps the keys when it is run again with --keep-keys', async () => {
    expect(printed).toContain('--overwrite --keep-keys');
    expect(await restore('--overwrite', '--keep-keys')).toContain('The keys were kept');
    await toolgate.restart();
    expect([await works(had.key.secret), await isOpen(had.session)]).toEqual([true, true]);
  });

  test('ends every way in, also over another deployment’s data, until the file gives new values', async () => {
    await toolgate.kill('toolgate', { signal: 'SIGTERM' });
    await backstage.database.dropDatabase();
    await toolgate.restart();
    await ada().run('agents.remove', { id: 'steady' });
    await toolgate.kill('toolgate', { signal: 'SIGTERM' });
    expect(await restore('--overwrite')).toContain('Every way in was ended');
    const token = secretOf('a new token');
    const people = config.people.map((one) => (one.id === 'ada' ? { ...one, token } : one));
    await toolgate.restart({ config: { ...config, people } });

    const secrets = [
      had.key.secret,
      had.other.token.secret,
      ...['steady', 'ada', 'ben'].map(secretOf),
    ];
    for (const secret of secrets) expect(await works(secret)).toBe(false);
    expect(await isOpen(had.keptSession)).toBe(false);
    expect(await signIn('ben', OLD_PASSWORD)).toBeUndefined();
    expect((await setPassword(had.link, NEW_PASSWORD)).body.error.code).toBe('link_invalid');
    expect(await had.keptApp.refresh()).toMatchObject({ error: 'invalid_grant' });

    const owner = toolgate.as(token);
    expect((await owner.run('connections.sign-ins', { id: 'crm' })).items).toEqual([]);
    expect(idsOf(await owner.run('agents.list', {}))).toEqual([
      'aide',
      'leaver',
      'rotated',
      'steady',
    ]);

    // Her token was her only way in, and her personal connections would still be there.
    await owner.run('people.invite', { id: 'cleo' });
    const resets = async () => (await owner.run('audit.list', { action: 'person.reset' })).items;
    await waitFor(async () => (await resets()).some(({ target }) => target === 'cleo'));
  }, 120_000);
});
