import { z } from 'zod';
import { Id, Name, Time } from '../../primitives/names';
import { Permission } from '../../primitives/tools';
import { operationsOf } from '../../operation/operation';
import { AppOrigin } from '../records/sign-in';
import { changePassword, Session, setPassword, signIn } from './sign-in';

// What services ask of one another while someone signs in. None of these has a route.

const operation = operationsOf('workspace');

/** The secret goes into the cookie, and nowhere else. */
const OpenedSession = z.object({ session: Session, secret: z.string() });
export type OpenedSession = z.infer<typeof OpenedSession>;

export const checkPassword = operation({
  name: 'sign-in.check-password',
  summary: 'Start a session, if the password fits in exactly one workspace',
  input: signIn.input,
  output: signIn.output.omit({ session: true }).extend({ opened: OpenedSession.optional() }),
  timeoutMs: 30_000,
});

export const redeemPasswordLink = operation({
  name: 'sign-in.redeem-link',
  summary: 'Set a password through a link, and start a session',
  input: setPassword.input,
  output: OpenedSession,
  timeoutMs: 30_000,
});

export const replacePassword = operation({
  name: 'sign-in.replace-password',
  summary: 'Change the caller’s password, and end each session but the one named',
  input: changePassword.input.extend({ session: z.string().optional() }),
});

export const closeSession = operation({
  name: 'sign-in.close-session',
  summary: 'End one of the caller’s sessions',
  input: z.strictObject({ session: z.string() }),
});

export const beginSso = operation({
  name: 'sign-in.begin-sso',
  summary: 'Give the provider’s address, and the sealed state that the browser is to keep',
  input: z.strictObject({ workspace: Id, return_to: z.string().max(1000) }),
  output: z.object({ url: z.string(), flow: z.string() }),
  timeoutMs: 30_000,
});

export const finishSso = operation({
  name: 'sign-in.finish-sso',
  summary: 'Check the provider’s answer, and start a session',
  input: z.strictObject({ workspace: Id, flow: z.string(), query: z.string() }),
  output: OpenedSession.extend({ return_to: z.string() }),
  timeoutMs: 45_000,
});

export const connectApp = operation({
  name: 'sign-in.connect-app',
  summary: 'Add the agent of an MCP client that the caller has consented to',
  input: AppOrigin.omit({ connected_at: true }).extend({
    name: Name,
    permissions: z.array(Permission).min(1),
  }),
  output: z.object({ id: z.string() }),
});

export const addAppToken = operation({
  name: 'sign-in.add-app-token',
  summary: 'Store the hash of an access token for the calling agent',
  input: z.strictObject({ hash: z.string(), expires_at: Time }),
});

export const disconnectApp = operation({
  name: 'sign-in.disconnect-app',
  summary: 'Remove the calling agent, whose grant has ended',
});
