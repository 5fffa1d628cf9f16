import { createHmac, randomUUID } from 'node:crypto';
import { approve, getApproval } from '@toolgate/contracts/approval';
import { applyConfig } from '@toolgate/contracts/config';
import {
  beginSignIn,
  getConnection,
  listSignIns,
  removeConnection,
  endSignIn,
} from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import { removePerson } from '@toolgate/contracts/workspace';
import {
  addPerson,
  secretOf,
  SignInBrowser,
  startOAuthToolServer,
  startToolgate,
  waitFor,
  withSecrets,
} from '@toolgate/testing';

const APP = { client_id: 'acme-app', client_secret: secretOf('the app') };
const PEOPLE = ['owner', 'ada', 'bob', 'cy'];
let vendor, toolgate, config;

const as = (id) => toolgate.as(secretOf(id));
const statusOf = async (id) => (await as('owner').run(getConnection, { id })).status;
const linkFor = async (person, id) => (await as(person).run(beginSignIn, { id })).url;
const signIn = async (person, id, account = `${person}@vendor`) =>
  new SignInBrowser(account).signIn(await linkFor(person, id));
const callFor = (person, tool) => as('assistant').call(tool, {}, { onBehalfOf: person });
const textOf = (call) => call.result?.content[0].text ?? call.error.code;
const audited = async (action) => {
  const { body } = await toolgate.fetch('/v1/audit?limit=1000', { token: secretOf('owner') });
  return body.items.filter((entry) => entry.action === action);
};

beforeAll(async () => {
  vendor = await startOAuthToolServer();
  const connection = (id, oauth) => ({
    id,
    mcp: { url: vendor.url, oauth },
    limits: { per_minute: 100_000, per_day: 100_000 },
    tools: { get_account: {}, save_note: { approvers: ['cy'] } },
  });
  config = {
    workspace: { id: 'acme', name: 'Acme' },
    people: PEOPLE.map((id) => ({
      id,
      name: id,
      email: `${id}@example.com`,
      role: id === 'owner' ? 'owner' : 'member',
    })),
    agents: [
      { id: 'assistant', acts_for: PEOPLE.filter((id) => id !== 'bob') },
      { id: 'bobs', acts_for: ['bob'] },
      { id: 'nightly' },
    ],
    connections: [
      connection('team', { sign_in: 'shared' }),
      connection('own', { sign_in: 'each_member', ...APP }),
    ],
  };
  toolgate = await startToolgate({ config, processes: { connector: 2 } });
  vendor.addApp({ ...APP, redirect_uri: `${toolgate.url}/vendor-sign-in/callback` });
});

afterAll(async () => {
  await toolgate?.stop();
  await vendor?.stop();
});

describe('a shared sign-in', () => {
  test('is waited for, which is no failure, and only an owner makes it', async () => {
    expect(await statusOf('team')).toBe('awaiting_sign_in');
    expect(textOf(await as('nightly').call('team__get_account'))).toBe('sign_in_needed');
    await expect(linkFor('ada', 'team')).rejects.toMatchObject({ problem: { code: 'forbidden' } });
  });

  test('says why the vendor refused it, as text', async () => {
    const page = await signIn('owner', 'team', '');
    expect(page.text).toContain('access_denied: The &lt;user&gt; said no');
    expect(await waitFor(async () => (await audited('sign_in.failed'))[0])).toMatchObject({
      target: 'team/*',
    });
  });

  test('is not finished by an answer from another issuer', async () => {
    const browser = new SignInBrowser('team@vendor');
    const callback = new URL((await browser.untilCallback(await linkFor('owner', 'team'))).url);
    callback.searchParams.set('iss', 'https://elsewhere.example');
    expect((await browser.visit(callback.href)).text).toContain(
      'not from the OAuth server that was asked',
    );
    expect(vendor.exchanges).toEqual([]);
  });

  test('is finished once, and only in the browser that began it', async () => {
    vendor.tokenSeconds = 4;
    const link = await linkFor('owner', 'team');
    expect((await new SignInBrowser().visit(link)).text).toContain('owner, of the workspace acme');
    const forged = await toolgate.fetch(link, {
      method: 'POST',
      headers: { origin: 'https://elsewhere.example' },
    });
    expect(forged.status).toBe(403);

    const browser = new SignInBrowser('team@vendor');
    const callback = (await browser.untilCallback(link)).url;
    expect((await new SignInBrowser('other').signIn(link)).status).toBe(404);
    expect((await new SignInBrowser().visit(callback)).status).toBe(404);
    expect((await browser.visit(callback)).text).toContain('team@vendor');
    expect((await browser.visit(callback)).status).toBe(404);
    expect(vendor.exchanges[0]).toBe('authorization_code team@vendor');
  });

  test('is renewed by one replica at a time, and serves unattended calls without showing its token', async () => {
    await waitFor(() => vendor.exchanges.length >= 3);
    vendor.tokenSeconds = 3600;
    const seen = vendor.exchanges.length;
    await waitFor(() => vendor.exchanges.length > seen);
    await waitFor(async () => (await statusOf('team')) === 'ready');

    const calls = await Promise.all(
      Array.from({ length: 6 }, () => as('nightly').call('team__get_account')),
    );
    expect(new Set(calls.map(textOf))).toEqual(new Set(['team@vendor with [hidden]']));
    // The vendor would have answered a second use of a refresh token with an error.
    expect(new Set(vendor.exchanges.slice(1))).toEqual(new Set(['refresh_token team@vendor']));
  });

  test('fails the connection once the vendor ends it, and that is reported once', async () => {
    await vendor.withdrawConsent('team@vendor');
    const calls = await Promise.all([1, 2, 3].map(() => as('nightly').call('team__get_account')));
    expect(calls.map(({ status }) => status)).not.toContain('succeeded');
    await waitFor(async () => (await statusOf('team')) === 'failed');

    expect((await as('owner').run(getConnection, { id: 'team' })).failure).toContain(
      'invalid_grant',
    );
    await waitFor(async () => (await audited('sign_in.expired')).length > 0);
    expect(await audited('sign_in.expired')).toHaveLength(1);
    expect(vendor.exchanges.filter((each) => each.startsWith('error'))).toEqual([
      'error invalid_grant',
    ]);
  });

  test('works again after a new sign-in, and is revoked on sign-out', async () => {
    await signIn('owner', 'team', 'second@vendor');
    expect(textOf(await as('nightly').call('team__get_account'))).toBe(
      'second@vendor with [hidden]',
    );

    expect(await vendor.isLinked('second@vendor')).toBe(true);
    expect(await as('owner').run(endSignIn, { id: 'team' })).toEqual({ revocation: 'done' });
    expect(await vendor.isLinked('second@vendor')).toBe(false);
    await waitFor(async () => (await statusOf('team')) === 'awaiting_sign_in');
  });

  test('outlasts a new header, and does not follow the connection to a new address', async () => {
    await signIn('owner', 'team', 'third@vendor');
    const apply = (mcp) => {
      const [team, own] = config.connections;
      const connections = [{ ...team, mcp: { ...team.mcp, ...mcp } }, own];
      return toolgate
        .as(toolgate.operatorKey)
        .run(applyConfig, { config: withSecrets({ ...config, connections }) });
    };
    await apply({ headers: { 'X-Region': 'eu' } });
    expect(textOf(await as('nightly').call('team__get_account'))).toBe(
      'third@vendor with [hidden]',
    );

    await apply({ url: `${vendor.url}/moved` });
    expect((await as('owner').run(listSignIns, { id: 'team' })).items).toEqual([]);
    await waitFor(async () => !(await vendor.isLinked('third@vendor')));
  });
});

describe('where each member signs in', () => {
  test('a call uses its person’s link, and a member sees no other', async () => {
    await signIn('ada', 'own');
    await signIn('bob', 'own');

    expect(textOf(await callFor('ada', 'own__get_account'))).toBe('ada@vendor with [hidden]');
    expect(textOf(await as('bobs').call('own__get_account'))).toBe('bob@vendor with [hidden]');
    expect(textOf(await callFor('cy', 'own__get_account'))).toBe('sign_in_needed');
    expect(textOf(await as('nightly').call('own__get_account'))).toBe('sign_in_needed');
    expect((await as('ada').run(listSignIns, { id: 'own' })).items).toMatchObject([
      { account: 'ada' },
    ]);
    await expect(as('ada').run(endSignIn, { id: 'own', person: 'bob' })).rejects.toThrow(
      'owner or admin',
    );
  });

  describe('a member’s link serves only what they allowed', () => {
    const AS_ADA = 'ada@vendor with [hidden]';
    const readWith = (key, person = 'ada') =>
      toolgate.as(key).call('own__get_account', {}, { onBehalfOf: person });

    test('not a key that somebody else made, nor its unproven successor', async () => {
      const { id: key, secret } = await as('owner').run('agents.keys.create', { id: 'assistant' });
      const consent = { agent: 'assistant', key };
      expect((await readWith(secret)).error).toMatchObject({
        code: 'sign_in_needed',
        next_step: expect.stringContaining(`toolgate consents give assistant ${key}`),
      });
      const request = { tool: 'own__get_account', on_behalf_of: 'ada' };
      expect((await toolgate.as(secret).run('checks.create', request)).verdict).toBe('refuse');
      expect((await as('ada').run('consents.list', {})).items).toMatchObject([
        { key: 'file', allowed: true },
        { key, made_by: 'owner', allowed: false },
      ]);
      await expect(as('bob').run('consents.give', consent)).rejects.toThrow('acts for you');

      await as('ada').run('consents.give', consent);
      expect(textOf(await readWith(secret))).toBe(AS_ADA);
      const rotate = async (current_key) => {
        const rotation = { id: 'assistant', grace_seconds: 3600, current_key };
        return (await as('owner').run('agents.keys.rotate', rotation)).secret;
      };
      expect(textOf(await readWith(await rotate(secret)))).toBe(AS_ADA);
      expect(textOf(await readWith(await rotate()))).toBe('sign_in_needed');

      await as('ada').run('consents.withdraw', consent);
      expect(textOf(await readWith(secret))).toBe('sign_in_needed');
      expect(textOf(await callFor('ada', 'own__get_account'))).toBe(AS_ADA);
    });

    test('not an agent that the API made act for them, until the file says so too', async () => {
      await as('owner').run('agents.update', { id: 'bobs', acts_for: ['bob', 'ada'] });
      expect(textOf(await readWith(secretOf('bobs')))).toBe('sign_in_needed');
      expect(textOf(await readWith(secretOf('bobs'), 'bob'))).toBe('bob@vendor with [hidden]');

      const apply = (acts_for) => {
        const agents = config.agents.map((it) => (it.id === 'bobs' ? { ...it, acts_for } : it));
        const operator = toolgate.as(toolgate.operatorKey);
        return operator.run(applyConfig, { config: withSecrets({ ...config, agents }) });
      };
      await apply(['bob', 'ada']);
      expect(textOf(await readWith(secretOf('bobs')))).toBe(AS_ADA);
      await apply(['bob']);
    });

    test('not a workflow that somebody else set up', async () => {
      const steps = [{ id: 'read', tool: 'own__get_account' }];
      async function runAs(author, starter) {
        const id = `by-${author}`;
        await as(author).run('workflows.set', {
          id,
          agent: 'assistant',
          on_behalf_of: 'ada',
          steps,
        });
        const { version } = await as(author).run('workflows.review', { id });
        await as(author).run('workflows.enable', { id, version });
        const started = await as(starter).run('workflows.start', { id });
        return waitFor(async () => {
          const run = await as('ada').run('workflows.runs.get', { id: started.id });
          return run.ended_at && (run.steps[0].details.error?.code ?? run.status);
        });
      }
      expect(await runAs('ada', 'ada')).toBe('succeeded');
      expect(await runAs('ada', 'owner')).toBe('sign_in_needed');
      expect(await runAs('owner', 'ada')).toBe('sign_in_needed');
      await as('ada').run('consents.give', { agent: 'assistant', key: 'runs:owner' });
      expect(await runAs('owner', 'owner')).toBe('succeeded');
    });

    const addDee = async () =>
      toolgate.as(await addPerson(as('owner'), { id: 'dee', role: 'admin' }));
    const HOOK = { id: 'hook', agent: 'assistant', on_behalf_of: 'ada', workflow: 'by-ada' };
    const SIGNING = secretOf('the sender');
    let dee;

    /** Switches the trigger on and sends it an event. Answers with the key that lacks consent, if any. */
    async function fire() {
      const { version } = await as('owner').run('triggers.review', { id: 'hook' });
      await as('owner').run('triggers.enable', { id: 'hook', version });
      const body = JSON.stringify({ id: randomUUID() });
      const signature = createHmac('sha256', SIGNING).update(body).digest('hex');
      const headers = { 'x-hub-signature-256': `sha256=${signature}` };
      const event = (await toolgate.fetch('/v1/hooks/acme/hook', { body, headers })).body;
      const { id } = await waitFor(async () => {
        const { items } = await as('ada').run('workflows.runs.list', { trigger: 'hook' });
        return items.find(({ started_by, ended_at }) => started_by.event === event.id && ended_at);
      });
      const { status, steps } = await as('ada').run('workflows.runs.get', { id });
      return steps[0].details.error?.next_step.split(' ').at(-1) ?? status;
    }

    test('not a trigger whose secret somebody else chose, whoever edits it and switches it on', async () => {
      dee = await addDee();
      await dee.run('triggers.set', { ...HOOK, webhook: { scheme: 'github', secret: SIGNING } });
      expect(await fire()).toBe('runs:dee,owner');
      await as('owner').run('triggers.set', { ...HOOK, name: 'N', webhook: { scheme: 'github' } });
      expect(await fire()).toBe('runs:dee,owner');
      await as('ada').run('consents.give', { agent: 'assistant', key: 'runs:dee,owner' });
      expect(await fire()).toBe('succeeded');
    });

    test('not a later person of an id, who has given no consent and been given none', async () => {
      await dee.run('agents.update', { id: 'bobs', acts_for: ['bob', 'dee'] });
      const ownConsents = async () => (await dee.run('consents.list', {})).items;
      expect(await ownConsents()).toMatchObject([{ key: 'file', allowed: true }]);
      await as('owner').run(removePerson, { id: 'dee' });
      const consent = { agent: 'assistant', key: 'runs:dee,owner' };
      await expect(as('ada').run('consents.give', consent)).rejects.toThrow('person "dee"');

      dee = await addDee();
      const { items } = await as('ada').run('consents.list', {});
      expect(items.map(({ key }) => key)).not.toContain(consent.key);
      await as('ada').run('consents.give', consent);
      expect(await fire()).toBe('runs:dee:removed,owner');
      expect(await ownConsents()).toMatchObject([{ key: 'file', allowed: false }]);
      await as('owner').run('agents.update', { id: 'bobs', acts_for: ['bob'] });
    });
  });

  test('an approver is asked to link, and the call then runs as the account that the proposal names', async () => {
    const call = await callFor('ada', 'own__save_note');
    const { id } = call.approval;
    await expect(as('cy').run(approve, { id })).rejects.toMatchObject({
      problem: { code: 'sign_in_needed' },
    });

    await signIn('cy', 'own');
    expect(await as('cy').run(getApproval, { id })).toMatchObject({
      status: 'pending',
      account: 'cy@vendor',
    });
    await as('cy').run(approve, { id });
    expect((await as('assistant').run(getCall, { id: call.id, wait: 25 })).status).toBe(
      'succeeded',
    );
    expect(vendor.calls.filter(({ tool }) => tool === 'save_note')).toEqual([
      { tool: 'save_note', account: 'cy@vendor' },
    ]);
    expect((await as('ada').run(getApproval, { id })).account).toBe('cy@vendor');
  });

  test('one member’s expired link affects only them, though the tools were listed with it', async () => {
    await vendor.withdrawConsent('ada@vendor');
    for (let turn = 0; turn < 4; turn += 1) {
      expect(textOf(await callFor('ada', 'own__get_account'))).toBe('sign_in_needed');
    }
    expect(textOf(await as('bobs').call('own__get_account'))).toBe('bob@vendor with [hidden]');
    expect(await statusOf('own')).toBe('ready');
  });

  test('removing a person revokes their link, and removing the connection revokes the rest', async () => {
    await as('owner').run(removePerson, { id: 'bob' });
    await waitFor(async () => !(await vendor.isLinked('bob@vendor')));
    expect(await vendor.isLinked('cy@vendor')).toBe(true);

    await as('owner').run(removeConnection, { id: 'own' });
    await waitFor(async () => !(await vendor.isLinked('cy@vendor')));
  });
});

test('deleting the workspace revokes its sign-ins', async () => {
  await signIn('owner', 'team', 'last@vendor');
  expect(await vendor.isLinked('last@vendor')).toBe(true);

  await toolgate.as(toolgate.operatorKey).run('workspaces.delete', { id: 'acme' });
  await waitFor(async () => !(await vendor.isLinked('last@vendor')));
});
