import { toPicos } from '@toolgate/contracts/primitives';
import { z } from 'zod';

const Dollars = z.number().min(0);

/** In pico-dollars. Older prices give a bare number, with the currency beside it. */
const Money = z
  .union([Dollars, z.object({ value: Dollars, currency: z.literal('USD') })])
  .transform((money) => toPicos(typeof money === 'number' ? money : money.value));

const Rate = z.object({
  amount: Money,
  flatFee: Money.nullish(),
  currency: z.literal('USD').optional(),
});

const Period = z.object({ unit: z.enum(['MINUTE', 'DAY', 'MONTH']), count: z.number().positive() });
const Block = z.number().positive();

const Leaf = z.discriminatedUnion('type', [
  Rate.extend({ type: z.literal('PER_CALL') }),
  Rate.extend({ type: z.literal('PER_RESULT') }),
  Rate.extend({ type: z.literal('PER_UNIT'), per: Block, unit: z.string() }),
  Rate.extend({ type: z.literal('PER_TOKEN'), per: Block, unit: z.string().default('token') }),
  Rate.extend({ type: z.literal('METERED'), per: Period }),
  Rate.extend({ type: z.literal('BY_PERIOD') }),
]);
export type Leaf = z.infer<typeof Leaf>;

const When = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export type When = z.infer<typeof When>;

const Selector = z.object({
  key: z.string(),
  in: z.enum(['body', 'queryParam', 'pathParam', 'output']),
  offset: z.number().min(0).nullish(),
});
export type Selector = z.infer<typeof Selector>;

const Row = z.union([
  z.object({ when: When, price: Leaf }),
  z.object({ when: When, amount: Leaf }).transform(({ when, amount }) => ({ when, price: amount })),
]);

const Matrix = z.object({
  type: z.literal('PER_UNIT_MATRIX'),
  selectors: z.array(Selector).default([]),
  variants: z.array(Row).min(1),
  default: Leaf.nullish(),
});
export type Matrix = z.infer<typeof Matrix>;

const Tier = z.object({ when: When.nullish(), selector: Selector.nullish(), price: Leaf });
export type Tier = z.infer<typeof Tier>;

const Tiered = z
  .object({ type: z.literal('TIERED'), default: Leaf.nullish(), tiers: z.array(Tier).default([]) })
  .refine((price) => price.default || price.tiers.length > 0);

/** A price as Monid states it. The top `amount` of a composite is a "from" figure, and is ignored. */
export const Price = z.union([Leaf, Matrix, Tiered]);
export type Price = z.infer<typeof Price>;
