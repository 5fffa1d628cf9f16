import { z } from 'zod';
import { Id, Time } from '../../primitives/names';
import { ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';

const operation = operationsOf('workspace');
const path = '/v1/me/consents';

const OneKey = z.strictObject({
  agent: Id,
  key: z
    .string()
    .regex(/^[\w:,-]{1,400}$/, 'Use a `key` from your list, or the one that a refusal names')
    .describe('As your list or a refusal names it.'),
});

const KeyConsent = z.object({
  agent: z.string(),
  key: z.string().describe('A key’s id, `file`, or `runs:` and who set up a workflow’s runs.'),
  made_by: z.string().optional().describe('Who was shown the key, and so can use it.'),
  created_at: Time.optional(),
  allowed: z.boolean(),
});
export type KeyConsent = z.infer<typeof KeyConsent>;

export const listConsents = operation({
  name: 'consents.list',
  summary:
    'List the keys of the agents that act for you, and which may read and change your own accounts',
  route: { method: 'GET', path, access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(KeyConsent),
});

export const giveConsent = operation({
  name: 'consents.give',
  summary: 'Let one key of an agent read and change your accounts as you, personal connections too',
  route: { method: 'PUT', path: `${path}/{agent}/{key}`, access: ANY_PERSON },
  input: OneKey,
});

export const withdrawConsent = operation({
  name: 'consents.withdraw',
  summary: 'Keep one key of an agent from your sign-ins and personal connections',
  route: { method: 'DELETE', path: `${path}/{agent}/{key}`, access: ANY_PERSON },
  input: OneKey,
});
