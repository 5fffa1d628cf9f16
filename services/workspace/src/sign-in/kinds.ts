import { recordKind, Time } from '@toolgate/contracts/primitives';
import { NamedBy, Reset, SsoProvider } from '@toolgate/contracts/workspace';
import { z } from 'zod';

/** `admin`: an admin has seen the link, and so may know the password that was set through it. */
const Source = z.enum(['api', 'admin']);

const Link = z.strictObject({
  hash: z.string(),
  expires_at: Time,
  source: Source,
  /** Set if using the link resets the person, since whoever made it may be the one who uses it. */
  reset: Reset.pick({ by: true, cause: true }).optional(),
});
export type Link = z.infer<typeof Link>;

export const Account = z.strictObject({
  password: z.strictObject({ hash: z.string(), source: Source }).optional(),
  has_used_sso: z.boolean().default(false),
  /** Outlasts the password, which a reset ends. */
  has_signed_in: z.boolean().optional(),
  /** Set if somebody else changed the address, and so may be the next to sign in with it. */
  new_email: z.strictObject({ by: z.string(), former: z.string().optional() }).optional(),
  /** When they were added, first signed in or were last reset. They trust no server named later. */
  started_at: Time.optional(),
  /** The `named_by.at` of the single sign-on provider that they accepted. */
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
