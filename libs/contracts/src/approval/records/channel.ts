import { z } from 'zod';
import { Id } from '../../primitives/names';

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** What is no URL at all passes, since it has its own error. */
const whereUrl =
  (test: (url: URL) => boolean) =>
  (text: string): boolean =>
    !URL.canParse(text) || test(new URL(text));

export const WebUrl = z
  .url({ protocol: /^https?$/ })
  .max(2000)
  .refine(
    whereUrl(({ username, password }) => !username && !password),
    'Leave the user name and password out of the address',
  );

const SmtpUrl = z
  .url({ protocol: /^smtps?$/, hostname: /./ })
  .max(2000)
  .refine(
    whereUrl(({ pathname, search, hash }) => pathname.length <= 1 && !search && !hash),
    'End the address after its port, and percent-encode any "/", "?" or "#" in the password',
  )
  .refine(isDecodable, 'Write "%" as "%25"');

export const SigningSecret = z
  .string()
  .regex(
    /^whsec_(?:[A-Za-z0-9+/]{4}){8,21}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
    'Use "whsec_" and 24 to 64 bytes in base64, as from: openssl rand -base64 32',
  )
  .describe('Signs each request, as Standard Webhooks says.');

/** Where people are told of proposals and faults. Each `url` and `secret` is sealed. */
export const Channel = z.discriminatedUnion('kind', [
  z.strictObject({
    id: Id,
    kind: z.literal('email'),
    url: SmtpUrl.describe('`smtp://user:password@host:587`, or `smtps://` for TLS from the start.'),
    from: z.email(),
  }),
  z.strictObject({
    id: Id,
    kind: z.literal('slack'),
    url: WebUrl.describe('An incoming webhook.'),
  }),
  z.strictObject({
    id: Id,
    kind: z.literal('webhook'),
    url: WebUrl,
    secret: SigningSecret,
  }),
]);
export type Channel = z.infer<typeof Channel>;
