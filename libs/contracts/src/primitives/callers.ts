import { z } from 'zod';
import { Id } from './names';

export const Role = z.enum(['owner', 'admin', 'member']);
export type Role = z.infer<typeof Role>;

export const PeopleOrRoles = z.array(Id).max(1000).describe('Ids of people, or roles.');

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
