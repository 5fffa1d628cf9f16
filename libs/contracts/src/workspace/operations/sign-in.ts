import { z } from 'zod';
import { ById, Id, Time } from '../../primitives/names';
import { Permission } from '../../primitives/tools';
import {
  ADMINS,
  ANY_PERSON,
  ANYONE,
  operationsOf,
  OWNERS,
  pageOf,
  Paging,
} from '../../operation/operation';
import { AppOrigin, Invitation, SsoProvider } from '../records/sign-in';
import { Person } from '../records/workspace';
import { Issued } from './workspaces';

const gatewayOperation = operationsOf('gateway');
const workspaceOperation = operationsOf('workspace');

const Email = z.string().trim().toLowerCase().max(254).pipe(z.email());
const Password = z.string().min(1).max(1024);
const NewPassword = Password.describe('12 characters or more, and not easy to guess.');
const LinkToken = z.string().max(2400).describe('The link, or what follows "#" in it.');
const FirstEmail = Email.optional().describe(
  'To sign in with. Needed, and used, only if they have none.',
);
const NamedWorkspace = z.object({ id: z.string(), name: z.string().optional() });

export const Session = z.object({ workspace: NamedWorkspace, person: Person, expires_at: Time });
export type Session = z.infer<typeof Session>;

export const signIn = gatewayOperation({
  name: 'session.start',
  summary: 'Sign in with a password. The reply sets the session cookie',
  route: { method: 'POST', path: '/v1/session', access: ANYONE },
  input: z.strictObject({ email: Email, password: Password, workspace: Id.optional() }),
  output: z.object({
    session: Session.nullable().describe('`null` if the password fits in several workspaces.'),
    workspaces: z.array(NamedWorkspace).describe('Where it fits. Send one of them as `workspace`.'),
  }),
});

export const signOut = gatewayOperation({
  name: 'session.end',
  summary: 'End the session whose cookie is sent',
  route: { method: 'DELETE', path: '/v1/session', access: ANYONE },
});

export const readPasswordLink = workspaceOperation({
  name: 'password.read-link',
  summary: 'See whose password a link sets, without using it up',
  route: { method: 'POST', path: '/v1/password/link', access: ANYONE },
  input: z.strictObject({ link_token: LinkToken }),
  output: z.object({ workspace: NamedWorkspace, person: Person, has_password: z.boolean() }),
});

export const setPassword = gatewayOperation({
  name: 'password.set',
  summary: 'Set a password through a link. Ends the person’s sessions, and starts a new one',
  route: { method: 'POST', path: '/v1/password', access: ANYONE },
  input: z.strictObject({
    link_token: LinkToken,
    password: NewPassword,
    email: FirstEmail,
  }),
  output: Session,
  timeoutMs: 30_000,
});

export const claimToken = workspaceOperation({
  name: 'people.claim-token',
  summary: 'Use your link to get a token for the command line and the API, shown once',
  route: { method: 'POST', path: '/v1/token', access: ANYONE },
  input: z.strictObject({ link_token: LinkToken }),
  output: Issued,
  timeoutMs: 30_000,
});

export const requestPasswordReset = workspaceOperation({
  name: 'password.reset',
  summary: 'Ask for a link by e-mail. The answer is the same whether or not the address is known',
  route: { method: 'POST', path: '/v1/password/reset', access: ANYONE },
  input: z.strictObject({ email: Email }),
});

export const changePassword = gatewayOperation({
  name: 'password.change',
  summary: 'Change your password or set your first, and end your other sessions',
  route: { method: 'POST', path: '/v1/me/password', access: ANY_PERSON },
  input: z.strictObject({
    current_password: Password.optional().describe('Needed if you have one.'),
    password: NewPassword,
    email: FirstEmail,
  }),
});

export const invitePerson = workspaceOperation({
  name: 'people.invite',
  summary:
    'Invite a person again, which resets one who has access. Admins: only members yet to sign in',
  route: { method: 'POST', path: '/v1/people/{id}/invitation', access: ADMINS },
  input: ById,
  output: Invitation,
  timeoutMs: 30_000,
});

export const listAccounts = workspaceOperation({
  name: 'people.accounts',
  summary: 'List how each person can sign in',
  route: { method: 'GET', path: '/v1/accounts', access: ADMINS },
  input: z.strictObject(Paging),
  output: pageOf(
    z.object({
      id: z.string(),
      has_password: z.boolean(),
      has_used_sso: z.boolean(),
      has_signed_in: z.boolean().describe('In any way, at any time. Only an owner can reset them.'),
      has_token: z.boolean(),
      invited_until: Time.optional(),
    }),
  ),
});

const SsoView = z.object({
  provider: SsoProvider.omit({ client_secret: true }).nullable(),
  redirect_uri: z.string().describe('Register this with the provider.'),
});

export const getSso = workspaceOperation({
  name: 'sso.get',
  summary: 'Get the workspace’s OpenID Connect provider',
  route: { method: 'GET', path: '/v1/sso', access: ADMINS },
  setting: 'sso',
  output: SsoView,
});

export const setSso = workspaceOperation({
  name: 'sso.set',
  summary: 'Let people sign in at an OpenID Connect provider, matched by verified e-mail address',
  route: { method: 'PUT', path: '/v1/sso', access: OWNERS },
  setting: 'sso',
  input: SsoProvider,
  output: SsoView,
});

export const removeSso = workspaceOperation({
  name: 'sso.remove',
  summary: 'Stop sign-in by OpenID Connect',
  route: { method: 'DELETE', path: '/v1/sso', access: OWNERS },
  setting: 'sso',
});

export const acceptSso = workspaceOperation({
  name: 'sso.accept',
  summary: 'Let a provider that somebody else has named sign you in',
  route: { method: 'POST', path: '/v1/sso/accept', access: ANY_PERSON },
  input: SsoProvider.pick({ issuer: true }),
});

export const findSso = workspaceOperation({
  name: 'sso.find',
  summary: 'Find where a workspace’s single sign-on starts',
  route: { method: 'GET', path: '/v1/sso/start', access: ANYONE },
  input: z.strictObject({
    workspace: Id.optional().describe('Not needed where the deployment has only one.'),
  }),
  output: z.object({
    sso: z
      .object({
        name: z.string(),
        url: z.string().describe('Send the browser here. Add `?return_to=<path>` if you like.'),
      })
      .nullable(),
    needs_workspace: z.boolean().describe('Some workspace has it, so ask the person for theirs.'),
  }),
});

const ConnectedApp = AppOrigin.extend({
  id: z.string().describe('Also its id among the agents.'),
  name: z.string().optional(),
  permissions: z.array(Permission),
  enabled: z.boolean(),
});
export type ConnectedApp = z.infer<typeof ConnectedApp>;

export const listConnectedApps = workspaceOperation({
  name: 'connected-apps.list',
  summary: 'List the MCP clients that you have signed in to',
  route: { method: 'GET', path: '/v1/me/connected-apps', access: ANY_PERSON },
  input: z.strictObject(Paging),
  output: pageOf(ConnectedApp),
});

export const revokeConnectedApp = workspaceOperation({
  name: 'connected-apps.revoke',
  summary: 'Disconnect one of your MCP clients at once',
  route: { method: 'DELETE', path: '/v1/me/connected-apps/{id}', access: ANY_PERSON },
  input: ById,
});
