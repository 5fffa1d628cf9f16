import { z } from 'zod';
import { DAY_MS, SECOND_MS } from '../../primitives/limits';
import { Usd } from '../../primitives/money';
import { Id, Time } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import { RateLimits } from '../../primitives/tools';
import { TimeoutSeconds } from '../../connector/records/connection';

/** The connection whose tools are paid for by the call. */
export const MONID = 'monid';
const MONID_URL = 'https://api.monid.ai';

export function isPaid({ connection }: { connection: string }): boolean {
  return connection === MONID;
}

const ArgumentPath = z
  .string()
  .max(200)
  .regex(/^(body|queryParams|pathParams)(\.[^.]+)+$/, 'Write a path such as "body.maxItems"');

const Lists = z.array(ArgumentPath).max(20);

/** How the arguments limit what is billed. Monid's prices do not say, and guessing is not safe. */
export const Bound = z
  .strictObject({
    unit: z.string().max(40).default('result').describe('What is counted, as the price names it.'),
    limit: ArgumentPath.optional().describe('The argument that holds the highest count.'),
    length_of: ArgumentPath.optional().describe('The text or list whose length is the count.'),
    at_most: z.int().positive().optional().describe('A count that the endpoint never exceeds.'),
    times: Lists.default([]).describe('The count holds for each item of these lists.'),
    slack: z.int().min(0).default(0).describe('By how many the endpoint may overshoot.'),
    slack_per: Lists.default([]).describe('It may overshoot for each item of these lists.'),
  })
  .refine(
    ({ limit, length_of, at_most }) => [limit, length_of, at_most].filter(Boolean).length === 1,
    'Give exactly one of limit, length_of and at_most',
  );
export type Bound = z.infer<typeof Bound>;

export const EndpointId = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9_-]{0,40}$/, 'Use up to 41 letters, digits, "_" or "-"');

export const EndpointAddress = z.strictObject({
  provider: z.string().min(1).max(200),
  endpoint: z.string().max(400).regex(/^\//, 'Start the path with "/"'),
});
export type EndpointAddress = z.infer<typeof EndpointAddress>;

export const PaidEndpoint = z.strictObject({
  id: EndpointId.describe('The tool is called monid__<id>.'),
  ...EndpointAddress.shape,
  agents: z.array(Id).max(10_000).describe('By name. A paid endpoint is never open to all.'),
  read_only: z
    .boolean()
    .default(false)
    .describe('It buys, sends, posts and changes nothing. Otherwise each call waits for approval.'),
  bound: Bound.optional().describe('Needed unless the price is by the call.'),
});
export type PaidEndpoint = z.infer<typeof PaidEndpoint>;

const ShippedId = z.enum(['google_reviews', 'ad_library_search']);
type ShippedId = z.infer<typeof ShippedId>;

export const DeclaredPaidTools = z
  .array(ShippedId)
  .max(20)
  .optional()
  .describe('Paid endpoints that need no set-up.');

const SHIPPED_ADDRESSES: Record<ShippedId, EndpointAddress> = {
  google_reviews: { provider: 'litescrape', endpoint: '/google/reviews' },
  ad_library_search: { provider: 'anyapi', endpoint: '/facebook.ads_search' },
};

/** The endpoints that an agent or a team can declare. Their price does not grow with the results. */
export const SHIPPED_ENDPOINTS: ReadonlyMap<string, PaidEndpoint> = new Map(
  ShippedId.options.map((id) => [
    id,
    { id, ...SHIPPED_ADDRESSES[id], agents: [], read_only: true },
  ]),
);

/** Declaring a shipped id must never lead an agent to some other endpoint. */
export function keepsShippedMeaning(given: EndpointAddress & { id: string }): boolean {
  const { provider, endpoint } = SHIPPED_ENDPOINTS.get(given.id) ?? given;
  return provider === given.provider && endpoint === given.endpoint;
}
export const SHIPPED_ID_TAKEN = 'This id is kept for an endpoint that Toolgate ships. Use another';

export const BillingSettings = z.strictObject({
  max_call_usd: Usd.default(0.5).describe('A call that could cost more does not run.'),
  monthly_budget_usd: Usd.optional().describe('For the workspace, by calendar month in UTC.'),
  agent_budgets_usd: z.record(Id, Usd).default({}).describe('The same for each agent, by its id.'),
  low_credits_usd: Usd.optional().describe(
    'Owners are told at this level. By default, a tenth of the credits after the last grant.',
  ),
  quote_seconds: z
    .int()
    .min(1)
    .default((7 * DAY_MS) / SECOND_MS)
    .describe('How long the price on a proposal can be accepted.'),
});
export type BillingSettings = z.infer<typeof BillingSettings>;

export const MonidKey = z
  .string()
  .trim()
  .min(1)
  .max(512)
  .regex(/^[\x21-\x7e]*$/, 'Use visible ASCII characters only, with no spaces');

export const MAX_PAID_ENDPOINTS = 500;

export const MonidConfig = z.strictObject({
  api_key: MonidKey,
  base_url: z.url({ protocol: /^https?$/ }).default(MONID_URL),
  timeout_seconds: TimeoutSeconds.default(60),
  opening_credits_usd: Usd.default(0).describe('Granted once.'),
  ...BillingSettings.shape,
  limits: RateLimits.default({}).describe('30 a minute and 2,000 a day, unless set.'),
  allow_personal_data: z.boolean().default(false),
  endpoints: z
    .array(PaidEndpoint.refine(keepsShippedMeaning, { path: ['id'], error: SHIPPED_ID_TAKEN }))
    .max(MAX_PAID_ENDPOINTS)
    .default([]),
});
export type MonidConfig = z.infer<typeof MonidConfig>;

export const EndpointPause = z.strictObject({
  why: z.string(),
  at: Time,
  call_id: z.string().optional().describe('The call that was charged more than its quote.'),
});

/** By endpoint id. They are the connector's, so that free calls need nothing of billing's. */
export const PAID_ENDPOINTS = recordKind({
  name: 'paid_endpoint',
  owner: 'connector',
  schema: PaidEndpoint,
});

/** By endpoint id. */
export const ENDPOINT_PAUSES = recordKind({
  name: 'endpoint_pause',
  owner: 'billing',
  schema: EndpointPause,
});

/** One record in a workspace, `MONID`. */
export const BILLING_SETTINGS = recordKind({
  name: 'billing_settings',
  owner: 'billing',
  schema: BillingSettings,
});
