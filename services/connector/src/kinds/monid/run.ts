import { asJsonObject, isJsonObject, parseExact, stringifyExact } from '@toolgate/contracts/json';
import { roundUpToMicros, toPicos } from '@toolgate/contracts/primitives';
import { digestArguments } from '@toolgate/service';
import { z } from 'zod';

const MICROS_PER_UNIT = { MICRO_DOLLAR: 1, CENT: 10_000, DOLLAR: 1_000_000 };
const FINAL = new Set(['COMPLETED', 'FAILED', 'BLOCKED', 'STOPPED', 'TIMED_OUT', 'TIME_OUT']);

/** A member that cannot be read counts as missing, since the run itself must not be lost over it. */
const ifReadable = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.optional().catch(undefined);

const Dollars = z.object({ value: z.number().min(0), currency: z.literal('USD') });
const Counted = Dollars.extend({ unit: z.enum(['MICRO_DOLLAR', 'CENT', 'DOLLAR']) });

export const MonidRun = z.object({
  runId: z.string().min(1),
  status: ifReadable(z.string()),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  reason: ifReadable(z.string()),
  providerResponse: ifReadable(
    z.object({ httpStatus: ifReadable(z.number()), error: z.unknown().optional() }),
  ),
  billing: ifReadable(z.object({ reportedCost: ifReadable(Counted) })),
  cost: ifReadable(Dollars),
});
export type MonidRun = z.infer<typeof MonidRun>;

export function parseRun(json: string): MonidRun {
  return MonidRun.parse(parseExact(json));
}

/** The answer to a run's start can be final and yet hold nothing of how the run went. */
export function hasOutcome({ status = '', providerResponse }: MonidRun): boolean {
  return status === 'COMPLETED' ? providerResponse !== undefined : isFinal({ status });
}

export function isFinal({ status = '' }: Pick<MonidRun, 'status'>): boolean {
  return FINAL.has(status);
}

export function hasTimedOut({ status }: MonidRun): boolean {
  return status === 'TIMED_OUT' || status === 'TIME_OUT';
}

export function hasSucceeded({ status, providerResponse }: MonidRun): boolean {
  const httpStatus = providerResponse?.httpStatus ?? 0;
  return status === 'COMPLETED' && httpStatus >= 200 && httpStatus < 300;
}

/** In micro-dollars. A missing charge is unknown, unless Monid never charges for such an end. */
export function chargeOf(run: MonidRun): number | undefined {
  const reported = run.billing?.reportedCost;
  if (reported) return Math.ceil(reported.value * MICROS_PER_UNIT[reported.unit]);
  if (run.cost) return roundUpToMicros(toPicos(run.cost.value));
  const isFree =
    run.status === 'BLOCKED' || hasTimedOut(run) || run.providerResponse?.httpStatus === 402;
  return isFree ? 0 : undefined;
}

/** The same for an input as it was sent and as Monid echoes it, with or without its empty parts. */
export function digestInput(input: unknown): string {
  const parts = Object.entries(asJsonObject(input)).filter(
    ([, part]) => part !== null && !(isJsonObject(part) && Object.keys(part).length === 0),
  );
  return digestArguments(stringifyExact(Object.fromEntries(parts)));
}
