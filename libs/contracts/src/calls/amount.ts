import { z } from 'zod';

const AmountLine = z.object({
  what: z.string(),
  text: z.string(),
  value: z.string().optional().describe('A decimal in whole units of the currency, such as 50.00.'),
  currency: z.string().optional(),
});
export type AmountLine = z.infer<typeof AmountLine>;

/** What a call with the risk `money` moves or commits. */
export const Amount = z.object({
  known: z.boolean().describe('Whether every part of it could be worked out.'),
  text: z.string(),
  lines: z.array(AmountLine),
});
export type Amount = z.infer<typeof Amount>;

export const UNKNOWN_AMOUNT: Amount = { known: false, text: 'The amount is unknown.', lines: [] };
