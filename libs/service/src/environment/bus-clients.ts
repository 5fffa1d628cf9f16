import { z } from 'zod';

export const BusClientEnvironment = z.object({
  NATS_CLIENTS_SIGNING_KEY: z
    .string()
    .regex(/^SA[A-Z2-7]{56}$/, 'Use an account’s seed, which starts with SA')
    .optional()
    .describe('For bus clients on an outside NATS: the seed that signs users of their account.'),
  NATS_CLIENTS_ACCOUNT: z
    .string()
    .regex(/^A[A-Z2-7]{55}$/, 'Use an account’s public key, which starts with A')
    .optional()
    .describe('That account’s public key, unless the seed is the account’s own.'),
  NATS_PUBLIC_URLS: z
    .string()
    .regex(/^[^@]*$/, 'Leave out any user and password, since clients are given these')
    .optional()
    .describe('Where bus clients reach NATS. Put commas between several.'),
  NATS_WEBSOCKET_URL: z
    .url({ protocol: /^ws$/ })
    .optional()
    .describe('A private `ws://` listener of NATS, to which the gateway relays browsers.'),
});
type Given = z.infer<typeof BusClientEnvironment>;

export interface BusClientSettings {
  signingKey: string;
  account?: string;
  publicUrls: string[];
  websocketUrl?: string;
}

const NEEDED = ['NATS_CLIENTS_SIGNING_KEY', 'NATS_PUBLIC_URLS'] as const;

/** With none of these settings, bus clients are off. With only some, one was forgotten. */
export function requireBusClientPair(given: Given, context: z.RefinementCtx): void {
  const present = BusClientEnvironment.keyof().options.find((name) => given[name] !== undefined);
  for (const name of NEEDED.filter((needed) => present && given[needed] === undefined)) {
    context.addIssue({ code: 'custom', path: [name], message: `Required with ${present}` });
  }
}

export function busClientSettings(given: Given): BusClientSettings | undefined {
  const { NATS_CLIENTS_SIGNING_KEY: signingKey, NATS_PUBLIC_URLS: urls } = given;
  if (signingKey === undefined || urls === undefined) return undefined;
  return {
    signingKey,
    account: given.NATS_CLIENTS_ACCOUNT,
    publicUrls: urls.split(',').map((url) => url.trim()),
    websocketUrl: given.NATS_WEBSOCKET_URL,
  };
}
