import { z } from 'zod';
import { Problem } from '../errors/errors';
import { Cost } from '../common/money';
import { AnyObject, Badge, Time } from '../common/vocabulary';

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

export function hasEnded(status: CallStatus): status is FinalStatus {
  return status !== 'running' && status !== 'awaiting_approval';
}

export const Source = z.object({ connection: z.string(), badge: Badge });
export type Source = z.infer<typeof Source>;

export const CallApproval = z.object({
  id: z.string(),
  url: z.string(),
  expires_at: Time,
  why: z.string(),
  answered_by: z.string().optional(),
  reason: z.string().optional(),
  edited_arguments: AnyObject.optional().describe('What was approved in place of the original.'),
});
export type CallApproval = z.infer<typeof CallApproval>;

export const SESSION_NOTICE =
  'Your earlier session with this service ended, so this call ran in a new one. State that the ' +
  'old one held, such as an open page, is lost. Set it up again before you rely on it.';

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
