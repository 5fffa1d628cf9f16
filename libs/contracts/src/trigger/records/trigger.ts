import { z } from 'zod';
import { SigningSecret, WebUrl } from '../../approval/records/channel';
import { AnyObject, Id, Name, ToolName } from '../../primitives/names';

export const MAX_EVENT_BYTES = 1024 * 1024;

const Expression = z.string().min(1).max(2000);

/** Whose calls they are. */
const Runner = {
  agent: Id,
  on_behalf_of: Id.optional().describe('Needed when the agent acts for several people.'),
};

const WorkflowStep = z.strictObject({
  id: z
    .string()
    .regex(/^[A-Za-z]\w{0,63}$/, 'Use up to 64 letters, digits or "_", starting with a letter'),
  tool: ToolName,
  when: Expression.optional().describe('CEL. The step is skipped if it gives false.'),
  arguments: AnyObject.optional().describe(
    'As they are, except that `{"$cel": "…"}` stands for that expression’s value. It can use ' +
      '`input`, and an earlier step’s `steps.<id>.text`, `.data` (its JSON) and `.status`.',
  ),
});
export type WorkflowStep = z.infer<typeof WorkflowStep>;

export const Workflow = z.strictObject({
  id: Id,
  name: Name.optional(),
  description: z.string().max(2000).optional(),
  ...Runner,
  agent: Id.describe('Makes the calls when a person starts it. A trigger may name another.'),
  steps: z.array(WorkflowStep).min(1).max(50),
});
export type Workflow = z.infer<typeof Workflow>;

export const WebhookScheme = z.enum(['standard', 'github', 'slack', 'stripe']);
export type WebhookScheme = z.infer<typeof WebhookScheme>;

const Schedule = z.strictObject({
  cron: z.string().trim().max(200).describe('Five fields, or six with seconds first.'),
  time_zone: z.string().max(100).default('UTC').describe('Such as `Europe/Berlin`.'),
});
export type Schedule = z.infer<typeof Schedule>;

export const Trigger = z.strictObject({
  id: Id,
  name: Name.optional(),
  ...Runner,
  webhook: z
    .strictObject({
      scheme: WebhookScheme,
      secret: z
        .string()
        .trim()
        .min(16)
        .max(500)
        .optional()
        .describe('What the sender signs with. Leave it out to keep the present one.'),
    })
    .optional(),
  schedule: Schedule.optional().describe('In place of `webhook`.'),
  filter: Expression.optional().describe('CEL over `input` and `event`. False starts nothing.'),
  workflow: Id.optional().describe('Without one, events are handed to the agent’s runtime.'),
  deliver_to: z
    .strictObject({ url: WebUrl, secret: SigningSecret })
    .optional()
    .describe('The runtime’s own webhook. Without it, the runtime subscribes to its feed.'),
  max_runs_per_hour: z
    .int()
    .min(1)
    .max(10_000_000)
    .default(100)
    .describe('One more switches the trigger off, and the owners are told.'),
});
export type Trigger = z.infer<typeof Trigger>;

/** What the API and the file may say of a trigger. */
export const TriggerSettings = Trigger.extend({
  agent: Id.optional().describe('Its workflow’s, for that workflow’s person, if absent.'),
});
export type TriggerSettings = z.infer<typeof TriggerSettings>;

const InFile = { enabled: z.boolean().default(true).describe('The file counts as the review.') };

export const WorkflowConfig = Workflow.extend(InFile);
export const TriggerConfig = TriggerSettings.extend(InFile);

export function webhookPath(workspace: string, trigger: string): string {
  return `/v1/hooks/${workspace}/${trigger}`;
}
