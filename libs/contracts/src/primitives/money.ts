import { z } from 'zod';
import { MICROS_PER_DOLLAR, toMicros } from './micros';

export const Micros = z.int().min(0);

/** An amount as a person types it. */
export const Usd = z
  .number()
  .min(0)
  .max(10_000_000)
  .refine((usd) => toMicros(usd) / MICROS_PER_DOLLAR === usd, 'Use at most six decimal places');

/** Monid's rates can be finer than a micro-dollar, so they are multiplied in millionths of one. */
export function toPicos(usd: number): bigint {
  const [mantissa = '', power] = usd.toExponential().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  const exponent = Number(power) + 12 - fraction.length;
  const digits = BigInt(whole + fraction);
  const scale = 10n ** BigInt(Math.abs(exponent));
  return exponent >= 0 ? digits * scale : (digits + scale - 1n) / scale;
}

export function roundUpToMicros(picos: bigint): number {
  return Math.min(Number((picos + 999_999n) / 1_000_000n), Number.MAX_SAFE_INTEGER);
}

export const Cost = z
  .object({
    quoted_micros: Micros.describe('The most that the call can cost.'),
    charged_micros: Micros.optional().describe('Absent until Monid’s charge is known.'),
  })
  .meta({ id: 'Cost' });
export type Cost = z.infer<typeof Cost>;
