import { recordKind, Time } from '@toolgate/contracts/common';
import { NamedBy, Reset, SsoProvider } from '@toolgate/contracts/workspace';
import { z } from 'zod';

/** `admin`: an admin has seen the link, and so may know the password that was set through it. */
const Source = z.enum(['api', 'admin']);

const Link = z.strictObject({
  hash: z.string(),
  expires_at: Time,
  source: Source,
  /** Whoever made this reset was shown the link, or may read the mail, and so may be the one who uses it. */
  reset: Reset.pick({ by: true, cause: true }).optional(),
});
export type Link = z.infer<typeof Link>;

export const Account = z.strictObject({
  password: z.strictObject({ hash: z.string(), source: Source }).optional(),
  has_used_sso: z.boolean().default(false),
  /** Outlasts the password, which a reset ends. */
  has_signed_in: z.boolean().optional(),
  /** Somebody else set the address, and so may be the next to come in by a link or single sign-on. */
  new_email: z.strictObject({ by: z.string(), former: z.string().optional() }).optional(),
  /** When they were added, first came in, or were last reset. A server named later is new to them. */
  started_at: Time.optional(),
  /** When the provider that they accepted was named. */
  accepted_sso: Time.optional(),
  /** Kept apart, so that a stranger who asks for a reset does not void an invitation. */
  links: z.strictObject({ invitation: Link.optional(), reset: Link.optional() }).default({}),
});
export type Account = z.infer<typeof Account>;

/** How a person signs in, by their id. It reaches no stream and no audit entry. */
export const ACCOUNTS = recordKind({
  name: 'account',
  owner: 'workspace',
  schema: Account,
  private: true,
});

const StoredProvider = z.strictObject({
  view: SsoProvider.omit({ client_secret: true }),
  sealed_secret: z.string(),
  /** Only an address from the configuration file may be on a private network. */
  source: z.enum(['file', 'api']),
  named_by: NamedBy.optional(),
});
export type StoredProvider = z.infer<typeof StoredProvider>;

export const SSO_PROVIDERS = recordKind({
  name: 'sso',
  owner: 'workspace',
  schema: StoredProvider,
  private: true,
});
