import { z } from 'zod';

export const HttpUrl = z.url({ protocol: /^https?$/ });

export const Headers = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Not a valid header name'),
    z.string().regex(/^[\t\x20-\x7e]*$/, 'A header value must be one line of ASCII'),
  )
  .describe('`{{secrets.name}}` in a value stands for that secret of the vault.');

export const SecretName = z
  .string()
  .regex(/^[a-z][a-z0-9_]{0,63}$/, 'Use up to 64 small letters, digits or "_", a letter first');

export const SignInMode = z
  .enum(['shared', 'each_member'])
  .describe('One account for everybody, or each member links their own.');
export type SignInMode = z.infer<typeof SignInMode>;

export const OAuthSetup = z.strictObject({
  sign_in: SignInMode.default('shared'),
  client_id: z
    .string()
    .min(1)
    .max(500)
    .optional()
    .describe('Of your own app at the vendor. Without it, Toolgate registers itself.'),
  client_secret: z.string().min(1).max(2000).optional(),
  scopes: z
    .array(z.string().regex(/^[\x21\x23-\x5b\x5d-\x7e]{1,300}$/, 'Give one scope, with no spaces'))
    .max(100)
    .optional()
    .describe('By default, those that the server asks for.'),
});
export type OAuthSetup = z.infer<typeof OAuthSetup>;

/** For a replacement set-up, where a default must not change who signs in. */
export const KEPT_SIGN_IN = {
  sign_in: SignInMode.optional().describe('As it was, if left out.'),
};
