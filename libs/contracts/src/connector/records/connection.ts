import { z } from 'zod';
import type { Caller } from '../../primitives/callers';
import { ConnectionId, Id, Name, Time } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import { WorkerGroup } from '../../primitives/services';
import { Badge, EmailKind, Permission, Risk } from '../../primitives/tools';
import { Kind, SignInMode } from '../kinds';

export const TimeoutSeconds = z
  .number()
  .min(0.1)
  .max(600)
  .describe('How long a call may queue, and how long the server then has to answer.');

export const SessionMode = z
  .enum(['per_caller', 'shared'])
  .describe(
    'By default each caller has its own MCP session or process. `shared` gives everybody one.',
  );
export type SessionMode = z.infer<typeof SessionMode>;

/** What other services may know of a connection. Its address and credentials stay sealed. */
export const Connection = z.strictObject({
  id: ConnectionId.or(z.literal('monid')),
  name: Name.optional(),
  kind: Kind.or(z.literal('monid')),
  app: z.string().optional().describe('Its entry in the catalogue.'),
  personal_to: Id.optional().describe('The one person whose agents may use it.'),
  worker_group: WorkerGroup,
  host: z.string().describe('The server’s host, or the name of its program.'),
  badge: Badge,
  sign_in: SignInMode.optional(),
  timeout_seconds: TimeoutSeconds,
  session: SessionMode.optional(),
  revision: z.string().describe('Changes whenever the address, credentials or `session` do.'),
  status: z.enum(['connecting', 'awaiting_sign_in', 'ready', 'failed']),
  failure: z.string().optional(),
  paused_until: Time.optional(),
  reviewed: z
    .boolean()
    .describe('Whether the first tool list was taken in. Later changes are held.'),
});
export type Connection = z.infer<typeof Connection>;

export function sessionModeOf({ session }: Pick<Connection, 'session'>): SessionMode {
  return session ?? 'per_caller';
}

type Viewer = Pick<Caller, 'id' | 'role'>;

/** Whether the caller is a person, and this is somebody else's personal connection. */
export function isOthers({ personal_to }: Connection, { id, role }: Viewer): boolean {
  return role !== undefined && personal_to !== undefined && personal_to !== id;
}

export function isVisibleTo(connection: Connection, caller: Viewer): boolean {
  return caller.role !== 'member' || !isOthers(connection, caller);
}

/** What owners and admins see in place of a personal connection's own name. */
export function personalName({ personal_to }: Connection, person?: { name?: string }): string {
  return `Personal · ${person?.name ?? personal_to}`;
}

/** A tool as its server last described it. */
export const Tool = z.strictObject({
  connection: z.string(),
  upstream_name: z.string(),
  name: z.string(),
  definition_json: z.string(),
  fingerprint: z.string(),
  /** Differs from `fingerprint` while the tool is held. */
  accepted_fingerprint: z.string().optional(),
  /** What was accepted, kept while the tool is held so that an owner can see the change. */
  accepted_definition_json: z.string().optional(),
  /** A tool that its server drops is remembered, so that it cannot come back changed unnoticed. */
  offered: z.boolean(),
  permission: Permission,
  risks: z.array(Risk),
  /** Risks that an owner cannot clear. */
  fixed_risks: z.array(Risk),
  email_kind: EmailKind.optional(),
  /** Why `*` does not cover it. */
  starts_off: z.string().optional(),
});
export type Tool = z.infer<typeof Tool>;

export function toolId(connection: string, upstreamName: string): string {
  return `${connection}/${upstreamName}`;
}

export function isHeld(tool: Tool): boolean {
  return tool.fingerprint !== tool.accepted_fingerprint;
}

const owner = 'connector';

export const CONNECTIONS = recordKind({ name: 'connection', owner, schema: Connection });

/** By `toolId`. */
export const TOOLS = recordKind({ name: 'tool', owner, schema: Tool });
