import { z } from 'zod';
import { ById, Time } from '../../primitives/names';
import { ADMINS, operationsOf, pageOf, Paging } from '../../operation/operation';
import { Trigger, TriggerSettings, WebhookScheme } from '../records/trigger';
import { Review, Reviewed, Switch } from './workflows';

const operation = operationsOf('trigger');
const path = '/v1/triggers/{id}';

export const TriggerView = z
  .object({
    ...Trigger.shape,
    webhook: z
      .object({ scheme: WebhookScheme, url: z.string().describe('Give it to the sender.') })
      .optional(),
    deliver_to: z.object({ host: z.string() }).optional(),
    ...Switch.shape,
    off_because: z.string().optional().describe('Set when Toolgate switched it off.'),
    next_at: Time.optional().describe('The next time of a schedule that is on.'),
  })
  .meta({ id: 'Trigger' });
export type TriggerView = z.infer<typeof TriggerView>;

const TriggerEvent = z.object({
  id: z.string(),
  type: z.string().optional(),
  received_at: Time,
  outcome: z.enum(['queued', 'started', 'filtered', 'filter_failed', 'off', 'over_limit']),
  why: z.string().optional(),
  run_id: z.string().optional(),
  can_start: z.boolean().describe('It started nothing, and is kept so that you can start it.'),
});
export type TriggerEvent = z.infer<typeof TriggerEvent>;

export const listTriggers = operation({
  name: 'triggers.list',
  summary: 'List triggers',
  route: { method: 'GET', path: '/v1/triggers', access: ADMINS },
  input: z.strictObject(Paging),
  output: pageOf(TriggerView),
});

export const getTrigger = operation({
  name: 'triggers.get',
  summary: 'Get a trigger',
  route: { method: 'GET', path, access: ADMINS },
  setting: 'trigger',
  input: ById,
  output: TriggerView,
});

export const setTrigger = operation({
  name: 'triggers.set',
  summary: 'Add or replace a trigger. Any change switches it off. Secrets are never shown again',
  route: { method: 'PUT', path, access: ADMINS },
  setting: 'trigger',
  input: TriggerSettings.safeExtend({
    keep_deliver_to: z
      .boolean()
      .optional()
      .describe('Without `deliver_to`, keeps the present one, which cannot be read back.'),
  }),
  output: TriggerView,
});

export const removeTrigger = operation({
  name: 'triggers.remove',
  summary: 'Remove a trigger',
  route: { method: 'DELETE', path, access: ADMINS },
  setting: 'trigger',
  input: ById,
});

export const reviewTrigger = operation({
  name: 'triggers.review',
  summary: 'See what a trigger could do: whether each tool would run, wait or be refused',
  route: { method: 'GET', path: `${path}/review`, access: ADMINS },
  input: ById,
  output: Review.extend({ trigger: TriggerView }),
});

export const enableTrigger = operation({
  name: 'triggers.enable',
  summary: 'Switch on the version of a trigger that you reviewed',
  route: { method: 'POST', path: `${path}/enable`, access: ADMINS },
  setting: 'trigger',
  input: Reviewed,
  output: TriggerView,
});

export const disableTrigger = operation({
  name: 'triggers.disable',
  summary: 'Switch a trigger off. Runs in progress go on',
  route: { method: 'POST', path: `${path}/disable`, access: ADMINS },
  setting: 'trigger',
  input: ById,
  output: TriggerView,
});

export const listTriggerEvents = operation({
  name: 'triggers.events',
  summary: 'List a trigger’s events and what became of each, newest first',
  route: { method: 'GET', path: `${path}/events`, access: ADMINS },
  input: ById.extend(Paging),
  output: pageOf(TriggerEvent),
});

export const startKeptEvents = operation({
  name: 'triggers.start-kept',
  summary: 'Start the events that came while a trigger was off or over its limit',
  route: { method: 'POST', path: `${path}/start-kept`, access: ADMINS },
  input: ById,
  output: z.object({ queued: z.int().describe('How many of them will now start.') }),
  timeoutMs: 30_000,
});

export const receiveWebhook = operation({
  name: 'triggers.receive',
  summary: 'Check a webhook’s signature, and store its event',
  input: z.strictObject({
    workspace: z.string(),
    trigger: z.string(),
    headers: z.record(z.string(), z.string()),
    body: z.string(),
  }),
  output: z.union([
    z.object({ id: z.string(), duplicate: z.boolean() }),
    z.object({ challenge: z.string() }),
  ]),
});
