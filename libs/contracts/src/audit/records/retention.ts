import { z } from 'zod';
import { recordKind } from '../../primitives/record-kind';

const MAX_DAYS = 3650;

/** Outlasts any idempotency key, which would run its call again if that had left the activity log. */
const MIN_ACTIVITY_DAYS = 35;

/** A retry is given its call's result for at least a day. */
const MIN_ARGUMENTS_DAYS = 2;

export const Retention = z.strictObject({
  activity_days: z
    .int()
    .min(MIN_ACTIVITY_DAYS)
    .max(MAX_DAYS)
    .optional()
    .describe('How long a call stays on record after its end. For good, by default.'),
  arguments_days: z
    .int()
    .min(MIN_ARGUMENTS_DAYS)
    .max(MAX_DAYS)
    .default(30)
    .describe('How long arguments, reasons, error texts and lasting results are kept.'),
});
export type Retention = z.infer<typeof Retention>;

export const DEFAULT_RETENTION: Retention = Retention.parse({});

/** Its id is its workspace's. */
export const RETENTIONS = recordKind({ name: 'retention', owner: 'audit', schema: Retention });

/** Arguments never outlast their call. */
export function argumentsDaysOf(retention: Retention = DEFAULT_RETENTION): number {
  return Math.min(retention.arguments_days, retention.activity_days ?? Infinity);
}
