import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../json/json';

export const Id = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/,
    'Use up to 64 letters, digits, "_" or "-", starting with a letter or digit',
  );

/** Starts each of the connection's tool names, so it must leave those unambiguous. */
export const ConnectionId = z
  .string()
  .regex(
    /^(?!.*__)[A-Za-z][A-Za-z0-9_-]{0,31}(?<!_)$/,
    'Use up to 32 letters, digits, "-" or single "_", starting with a letter and not ending in "_"',
  )
  .regex(/^(?!core(_|$)|monid$)/, '"core", "core_…" and "monid" are kept for Toolgate’s own tools');

export const Name = z.string().trim().min(1).max(200);
export const ToolName = z.string().min(1).max(200);
export const UpstreamName = z.string().min(1).max(256);
export const Time = z.iso.datetime({ offset: true });

/** Passed on as it is: a copy would lose keys such as `__proto__`. */
export const AnyObject = z
  .custom<JsonObject>(isJsonObject, 'Expected a JSON object')
  .meta({ type: 'object', additionalProperties: true });

export const Role = z.enum(['owner', 'admin', 'member']);
export type Role = z.infer<typeof Role>;

export const PeopleOrRoles = z.array(Id).max(1000).describe('Ids of people, or roles.');

export const Permission = z.enum(['read', 'write', 'delete', 'spending']);
export type Permission = z.infer<typeof Permission>;

export const Risk = z.enum(['destructive', 'money', 'publishes', 'pauses', 'sends', 'social_post']);
export type Risk = z.infer<typeof Risk>;

/** Each completes "The tool …". */
export const RISK_WORDS: Record<Risk, string> = {
  destructive: 'can overwrite or delete data',
  money: 'moves or commits money',
  publishes: 'publishes something',
  pauses: 'pauses or stops something',
  sends: 'sends a message',
  social_post: 'posts on social media',
};

export const EmailKind = z.enum(['general', 'reply', 'marketing', 'billing', 'invitation']);
export type EmailKind = z.infer<typeof EmailKind>;

export const Mode = z.enum(['allow', 'needs_approval', 'blocked']);
export type Mode = z.infer<typeof Mode>;

export const Badge = z.enum(['official', 'third_party', 'not_verified']);
export type Badge = z.infer<typeof Badge>;

/**
 * Any connector replica is in the `shared` group. One at a time is in `stdio`: the commands, and
 * the HTTP servers that keep sessions, since a session lives in one replica.
 */
export const WorkerGroup = z.enum(['shared', 'stdio']);
export type WorkerGroup = z.infer<typeof WorkerGroup>;

export const RateLimits = z.strictObject({
  per_minute: z.int().positive().optional().describe('Calls in 60 seconds.'),
  per_day: z.int().positive().optional().describe('Calls in 24 hours.'),
});
export type RateLimits = z.infer<typeof RateLimits>;

export const ServiceName = z.enum([
  'gateway',
  'workspace',
  'policy',
  'approval',
  'connector',
  'billing',
  'guide-generator',
  'audit',
  'trigger',
]);
export type ServiceName = z.infer<typeof ServiceName>;

/** The workspace id of whatever belongs to the deployment as a whole. */
export const DEPLOYMENT = '';

/** Who is acting. `file` is an applied configuration, `system` is Toolgate itself. */
export const Actor = z.object({
  kind: z.enum(['agent', 'person', 'operator', 'file', 'system']),
  id: z.string(),
});
export type Actor = z.infer<typeof Actor>;

/** Who may hold the key that an agent calls with. The file's keys and connected apps have none. */
export const KeyOrigin = z.object({
  /** The key's id, which a successor keeps if it was made by somebody who showed the key. */
  key: z.string(),
  made_by: z.string().optional(),
});
export type KeyOrigin = z.infer<typeof KeyOrigin>;

export const Caller = Actor.extend({
  workspace: z.string(),
  role: Role.optional(),
  /** The id of the key that an agent calls with. */
  key_id: z.string().optional(),
  /** The id of the token or session that a person calls with. */
  token_id: z.string().optional(),
  key_origin: KeyOrigin.optional(),
  /** When an earlier person or agent of this id was removed. */
  since: z.number().optional(),
  /** The same for the id of the person who made an agent's key. */
  maker_since: z.number().optional(),
});
export type Caller = z.infer<typeof Caller>;

export const SYSTEM: Caller = { kind: 'system', id: 'toolgate', workspace: DEPLOYMENT };
/** Somebody who has not signed in. */
export const VISITOR: Caller = { kind: 'system', id: 'visitor', workspace: DEPLOYMENT };
export const OPERATOR: Caller = { kind: 'operator', id: 'operator', workspace: DEPLOYMENT };

/** Whether a list of people and roles takes in this person. */
export function isNamedIn(list: readonly string[], person: { id: string; role?: Role }): boolean {
  return list.includes(person.id) || (person.role !== undefined && list.includes(person.role));
}
