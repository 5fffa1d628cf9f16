import { z } from 'zod';
import { Name, Time } from '../../primitives/names';

/** An OpenID Connect provider at which a workspace's people sign in. */
export const SsoProvider = z.strictObject({
  name: Name.default('single sign-on').describe('Completes "Continue with …".'),
  issuer: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .describe('Exactly as the provider states it, such as `https://accounts.google.com`.'),
  client_id: z.string().min(1).max(500),
  client_secret: z.string().min(1).max(2000).describe('Sealed, and never shown again.'),
});
export type SsoProvider = z.infer<typeof SsoProvider>;

/** Who named the mail server or the provider through the API. They may be the one who runs it. */
export const NamedBy = z.strictObject({ person: z.string(), at: Time });
export type NamedBy = z.infer<typeof NamedBy>;

/** Marks an agent as an MCP client that a person signed in to. */
export const AppOrigin = z.strictObject({
  client_id: z.string(),
  redirect_host: z.string().describe('Where the sign-in was sent. The name is only its own claim.'),
  connected_at: Time,
});

/** The only time that the link is shown. */
export const PasswordLink = z.object({
  person: z.string(),
  url: z.string().describe('Works once: it sets the person’s password, or gives them a token.'),
  expires_at: Time,
});
export type PasswordLink = z.infer<typeof PasswordLink>;

/** How a person gets in, as whoever added or invited them may know it. */
export const Invitation = PasswordLink.partial({ url: true, expires_at: true }).extend({
  emailed: z.boolean(),
  next_step: z.string(),
});
export type Invitation = z.infer<typeof Invitation>;

/** A connected app that has not renewed its token for this long has to sign in again. */
export const APP_IDLE_DAYS = 30;
