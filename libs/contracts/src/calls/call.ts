import { z } from 'zod';
import { MAX_WAIT_SECONDS } from '../primitives/limits';
import { Cost } from '../primitives/money';
import { AnyObject, Id, Time, ToolName } from '../primitives/names';
import { Badge } from '../primitives/tools';
import { Problem } from '../errors/errors';

export const CallStatus = z.enum([
  'running',
  'awaiting_approval',
  'succeeded',
  'failed',
  'refused',
  'declined',
  'expired',
  'outcome_unknown',
]);
export type CallStatus = z.infer<typeof CallStatus>;

export const FinalStatus = CallStatus.exclude(['running', 'awaiting_approval']);
export type FinalStatus = z.infer<typeof FinalStatus>;

export const Source = z.object({ connection: z.string(), badge: Badge });
export type Source = z.infer<typeof Source>;

const CallApproval = z.object({
  id: z.string(),
  url: z.string(),
  expires_at: Time,
  why: z.string(),
  answered_by: z.string().optional(),
  reason: z.string().optional(),
  edited_arguments: AnyObject.optional().describe('What was approved in place of the original.'),
});
export type CallApproval = z.infer<typeof CallApproval>;

/** A call as its agent sees it. Fields appear when they apply. */
export const Call = z
  .object({
    id: z.string(),
    tool: z.string(),
    status: CallStatus,
    approval: CallApproval.optional(),
    result: AnyObject.optional().describe('The tool’s own result, unchanged.'),
    result_erased: z.literal(true).optional().describe('The result is no longer kept.'),
    withheld: z
      .literal(true)
      .optional()
      .describe('It was made for a person with another key, so only its state is shown.'),
    session_notice: z
      .string()
      .optional()
      .describe('Says that the state which the server kept for this caller was dropped.'),
    source: Source.optional(),
    cost: Cost.optional(),
    error: Problem.optional(),
  })
  .meta({ id: 'Call' });
export type Call = z.infer<typeof Call>;

export const CallRequest = z.strictObject({
  tool: ToolName,
  arguments: AnyObject.optional(),
  on_behalf_of: Id.optional().describe('Needed when the agent acts for several people.'),
});
export type CallRequest = z.infer<typeof CallRequest>;

export const CallLookup = z.strictObject({
  id: Id,
  wait: z.coerce
    .number<number>()
    .min(0)
    .overwrite((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
    .default(0)
    .describe(`Seconds to wait for the call to end. More than ${MAX_WAIT_SECONDS} is cut to that.`),
});
