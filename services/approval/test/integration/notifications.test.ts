import {
  decline,
  getApproval,
  listChannels,
  removeChannel,
  setChannel,
  testChannel,
  type Channel,
} from '@toolgate/contracts/approval';
import { listAudit } from '@toolgate/contracts/audit';
import { applyConfig } from '@toolgate/contracts/config';
import { refreshConnection } from '@toolgate/contracts/connector';
import { waitFor, withSecrets } from '@toolgate/testing';
import mongoose from 'mongoose';
import { failsWith, openOffice, type Office } from './office';
import {
  startMailServer,
  startSlack,
  startWebhookReceiver,
  WEBHOOK_SECRET,
  type Mailbox,
  type Receiver,
} from './receivers';

let office: Office;
let mail: Mailbox;
let slack: Receiver;
let hook: Receiver;
let channels: Record<'mail' | 'slack' | 'hook', Channel>;
let proposals = 0;

beforeAll(async () => {
  [mail, slack, hook] = await Promise.all([
    startMailServer(),
    startSlack(),
    startWebhookReceiver(),
  ]);
  channels = {
    mail: { id: 'mail', kind: 'email', url: mail.url, from: 'toolgate@example.com' },
    slack: { id: 'slack', kind: 'slack', url: slack.url },
    hook: { id: 'hook', kind: 'webhook', url: hook.url, secret: WEBHOOK_SECRET },
  };
  const notifications = Object.values(channels);
  office = await openOffice({ processes: { approval: 2 }, config: { notifications } });
});

afterEach(() => {
  mail.refuse = slack.script = hook.script = undefined;
});

afterAll(async () => {
  await office.close();
  await Promise.all([mail.stop(), slack.stop(), hook.stop()]);
});

const boss = () => office.as('boss');
const propose = (agent = 'batch') => office.propose(agent, { text: `private ${(proposals += 1)}` });

function useChannels(...notifications: Channel[]) {
  const { toolgate, config } = office;
  return toolgate.as(toolgate.operatorKey).run(applyConfig, {
    config: withSecrets({ ...config, notifications }),
    directory: toolgate.directory,
  });
}

async function lastFailureOf(id: string) {
  const { items } = await boss().run(listChannels, {});
  return items.find((channel) => channel.id === id)?.last_failure?.why;
}

async function inDatabase<Result>(read: (database: mongoose.mongo.Db) => Promise<Result>) {
  const client = new mongoose.mongo.MongoClient(office.toolgate.env.MONGODB_URL as string);
  return read(client.db()).finally(() => client.close());
}

/** After this, what has not arrived never will. */
const untilAllIsSent = () =>
  inDatabase((database) => {
    const open = { not_before: { $exists: true } };
    const deliveries = database.collection('approval_deliveries');
    return waitFor(async () => (await deliveries.countDocuments(open)) === 0, {
      timeoutMs: 45_000,
    });
  });

test('those who may answer are told once on each channel, without the arguments', async () => {
  const [unattended, personal] = await Promise.all([propose('batch'), propose('aide')]);
  await office.propose('aide', { text: `private ${proposals}` });
  await waitFor(() => hook.posts.length === 2);
  await untilAllIsSent();

  expect(mail.recipientsOf(unattended.id)).toEqual(['boss@example.com', 'deputy@example.com']);
  expect(mail.recipientsOf(personal.id)).toEqual(['clerk@example.com']);
  expect([...slack.posts, ...hook.posts].map(({ status }) => status)).toEqual([200, 200, 200, 200]);

  const { summary, why, url, expires_at } = await office
    .as('clerk')
    .run(getApproval, { id: personal.id });
  expect(JSON.parse(hook.about(personal.id)[0]?.body ?? '')).toMatchObject({
    type: 'approval.requested',
    data: { summary, why, url, expires_at, answerers: ['clerk'] },
  });
  const email = mail.mails.find(({ to }) => to === 'clerk@example.com')?.source;
  for (const told of [email, slack.about(personal.id)[0]?.body]) {
    for (const part of [summary, url, new Date(expires_at).toUTCString()]) {
      expect(told).toContain(part);
    }
  }
  expect(JSON.stringify([mail.mails, slack.posts, hook.posts])).not.toContain('private');
});

test('owners alone are told of a held tool', async () => {
  office.server.setTools([{ name: 'get_novelty', inputSchema: { type: 'object' } }]);
  await boss().run(refreshConnection, { id: 'notes' });
  await waitFor(() => hook.accepted('notice.raised').length);
  await untilAllIsSent();
  expect(mail.recipientsOf('novelty')).toEqual(['boss@example.com']);
  expect(slack.accepted('novelty')).toHaveLength(1);
});

test('a channel that hangs holds up no other', async () => {
  hook.script = () => 'hang';
  await useChannels(channels.mail, channels.hook);
  const [first, second] = [await propose('aide'), await propose('aide')];
  await waitFor(() => mail.recipientsOf(second.id).length && hook.about(first.id).length);
  expect(hook.about(second.id)).toEqual([]);

  hook.script = undefined;
  hook.dropConnections();
  await untilAllIsSent();
  expect([first, second].map(({ id }) => hook.accepted(id).length)).toEqual([1, 1]);
});

test('a webhook is tried again under the same id, after Retry-After and kill -9', async () => {
  await useChannels(channels.hook);
  hook.script = () => ({ status: 503, headers: { 'retry-after': '3' } });
  const { id } = await propose();
  expect(await waitFor(() => lastFailureOf('hook'))).toBe('The receiver answered 503.');
  await office.toolgate.kill('approval');
  hook.script = undefined;
  await office.toolgate.startService('approval');
  await untilAllIsSent();

  const [first, second] = hook.about(id);
  expect(hook.accepted(id)).toMatchObject([{ id: first?.id, body: first?.body }]);
  expect(second?.at).toBeGreaterThanOrEqual((first?.at ?? NaN) + 3000);
  expect(await lastFailureOf('hook')).toBeUndefined();
});

test('a proposal that was answered meanwhile is no longer announced', async () => {
  hook.script = () => 'hang';
  const { id } = await propose();
  await waitFor(() => hook.about(id).length);
  await boss().run(decline, { id });
  hook.script = undefined;
  hook.dropConnections();
  await untilAllIsSent();
  expect(hook.accepted(id)).toEqual([]);
});

test('a permanent error ends the attempts and is shown; a passing one does not', async () => {
  await useChannels(...Object.values(channels));
  const tried: string[] = [];
  mail.refuse = (address) => {
    tried.push(address);
    if (address === 'boss@example.com') return 550;
    return tried.filter((one) => one === address).length === 1 ? 451 : undefined;
  };
  slack.script = () => ({ status: 410, body: 'channel_is_archived' });
  hook.script = () => ({ status: 410 });
  const { id } = await propose();
  await waitFor(() => hook.about(id).length);
  await untilAllIsSent();

  expect(tried.sort()).toEqual(['boss@example.com', 'deputy@example.com', 'deputy@example.com']);
  expect(mail.recipientsOf(id)).toEqual(['deputy@example.com']);
  expect([slack.about(id).length, hook.about(id).length]).toEqual([1, 1]);
  expect(await lastFailureOf('slack')).toBe('Slack answered 410 (channel_is_archived).');
});

describe('a channel', () => {
  test('can be tried out by an owner', async () => {
    expect(await boss().run(testChannel, { id: 'mail' })).toEqual({ delivered: true });
    expect(mail.recipientsOf('A test message')).toEqual(['boss@example.com']);
    hook.script = () => ({ status: 302, headers: { location: slack.url } });
    expect(await boss().run(testChannel, { id: 'hook' })).toEqual({
      delivered: false,
      why: 'The receiver answered 302.',
    });
  });

  test('from the API must be public, and have a well-formed address and secret', async () => {
    const https = hook.url.replace('http:', 'https:');
    const mailAt = (url: string) => ({ ...channels.mail, url });
    for (const channel of [
      ...Object.values(channels),
      { ...channels.hook, url: https },
      { ...channels.hook, url: 'https://hooks.example', secret: 'whsec_short' },
      { ...channels.slack, url: 'https://user:password@hooks.example' },
      mailAt('smtp://0x7f.1:25'),
      mailAt('smtp://mail.example?ignoreTLS=true'),
      mailAt('smtp://user:100%@mail.example'),
    ]) {
      await expect(boss().run(setChannel, channel)).rejects.toMatchObject(
        failsWith('invalid_request'),
      );
    }
  });

  test('is audited, and an unchanged file leaves alone what the API changed', async () => {
    const replacement = { ...channels.slack, url: 'https://hooks.example/secretpath' };
    await expect(office.as('deputy').run(setChannel, replacement)).rejects.toMatchObject(
      failsWith('forbidden'),
    );
    await boss().run(setChannel, replacement);
    expect(await useChannels(...Object.values(channels))).toMatchObject({ changes: 0 });
    await boss().run(removeChannel, { id: 'slack' });

    const { items } = await boss().run(listAudit, { action: 'channel', limit: 2 });
    const [before, after] = [{ host: new URL(slack.url).host }, { host: 'hooks.example' }];
    expect(items).toMatchObject([
      { action: 'channel.removed', actor: { id: 'boss' }, before: after },
      { action: 'channel.changed', actor: { id: 'boss' }, before, after },
    ]);
  });

  test('shows its secrets in no reply, log or stored document', async () => {
    const documents = await inDatabase(async (database) => {
      const collections = await database.collections();
      return Promise.all(collections.map((collection) => collection.find().toArray()));
    });
    const seen = JSON.stringify([documents, await boss().run(listChannels, {})]);
    expect(seen).toContain('toolgate@example.com');
    for (const secret of ['secretpath', 'secrettoken', 'p%40ss', 'p@ss', WEBHOOK_SECRET]) {
      expect(seen + office.toolgate.logs()).not.toContain(secret);
    }
  });
});
