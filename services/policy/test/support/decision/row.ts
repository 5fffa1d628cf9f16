import { ErrorCode } from '@toolgate/contracts/errors';
import { PersonalMode } from '@toolgate/contracts/policy';
import { AnyObject, Id } from '@toolgate/contracts/primitives';
import { z } from 'zod';
import { World } from '../world';

/** What has happened before the call. The table's tests bring each about, in memory and for real. */
export const Given = z.enum([
  'redefined',
  'down',
  'paused',
  'never_signed_in',
  'one_call_made',
  'accepted',
  'earned',
  'revoked',
  'reconnected',
]);
export type Given = z.infer<typeof Given>;

export const Row = World.extend({
  name: z.string(),
  given: z.array(Given).default([]),
  /** The mode that `clerk` has set for the tool. */
  personal_mode: PersonalMode.shape.mode.optional(),
  tool: z.string().default('get_echo'),
  arguments: AnyObject.default({ text: 'Hello' }),
  on_behalf_of: Id.optional(),
  want: z.union([z.enum(['run', 'wait']), ErrorCode]),
  /** The setting that refuses, or each one that makes the call wait. */
  by: z.array(z.string()).default([]),
  /** What becomes of a call that waits. */
  later: z
    .strictObject({
      after: z.enum(['approval', 'approval_of_old_definition', 'another_proposal']),
      want: z.union([z.literal('run'), ErrorCode]),
    })
    .optional(),
});
export type Row = z.infer<typeof Row>;
export type RowInput = z.input<typeof Row>;
