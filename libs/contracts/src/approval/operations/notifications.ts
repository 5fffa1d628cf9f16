import { z } from 'zod';
import { ById, Time } from '../../primitives/names';
import { ADMINS, operationsOf, OWNERS, pageOf, Paging } from '../../operation/operation';
import { NamedBy } from '../../workspace/records/sign-in';
import { Channel } from '../records/channel';

export const ChannelView = z.object({
  id: z.string(),
  kind: z.enum(['email', 'slack', 'webhook']),
  host: z.string(),
  from: z.string().optional(),
  last_failure: z.object({ at: Time, why: z.string() }).optional(),
});
export type ChannelView = z.infer<typeof ChannelView>;

const operation = operationsOf('approval');
const path = '/v1/notifications/{id}';

export const listChannels = operation({
  name: 'notifications.list',
  summary: 'List where people are told of proposals and faults',
  route: { method: 'GET', path: '/v1/notifications', access: ADMINS },
  input: z.strictObject(Paging),
  output: pageOf(ChannelView),
});

export const getChannel = operation({
  name: 'notifications.get',
  summary: 'Get a channel, without its address or secret',
  route: { method: 'GET', path, access: ADMINS },
  setting: 'channel',
  input: ById,
  output: ChannelView,
});

export const setChannel = operation({
  name: 'notifications.set',
  summary: 'Add or replace a channel. Its address and secret are never shown again',
  route: { method: 'PUT', path, access: OWNERS },
  setting: 'channel',
  input: Channel,
  output: ChannelView,
});

export const testChannel = operation({
  name: 'notifications.test',
  summary: 'Send a test message through a channel',
  route: { method: 'POST', path: `${path}/test`, access: OWNERS },
  input: ById,
  output: z.object({ delivered: z.boolean(), why: z.string().optional() }),
  timeoutMs: 30_000,
});

export const removeChannel = operation({
  name: 'notifications.remove',
  summary: 'Remove a channel',
  route: { method: 'DELETE', path, access: OWNERS },
  setting: 'channel',
  input: ById,
});

export const findMailServer = operation({
  name: 'sign-in.find-mail-server',
  summary: 'Find the channel by which people are e-mailed their links',
  output: z.object({
    server: z.object({ digest: z.string(), named_by: NamedBy.optional() }).optional(),
  }),
});

export const emailPerson = operation({
  name: 'sign-in.email-person',
  summary: 'E-mail a text that holds a secret: at once, and without storing it',
  input: z.strictObject({
    email: z.email(),
    title: z.string(),
    paragraphs: z.array(z.string()),
    /** The digest of the only mail server that may carry it. */
    via: z.string().optional(),
  }),
  output: z.object({ delivered: z.boolean() }),
  timeoutMs: 20_000,
});
