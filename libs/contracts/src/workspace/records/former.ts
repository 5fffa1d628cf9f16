import { z } from 'zod';
import { recordKind, type RecordKind } from '../../primitives/record-kind';

/** When an id was last given up. Whoever or whatever takes it later has no part in what came before. */
const Former = z.strictObject({ at: z.number() });
type Former = z.infer<typeof Former>;

const owner = 'workspace';

export const FORMER_PEOPLE = recordKind({ name: 'former_person', owner, schema: Former });
export const FORMER_AGENTS = recordKind({ name: 'former_agent', owner, schema: Former });
export const FORMER_CONNECTIONS = recordKind({
  name: 'former_connection',
  owner: 'connector',
  schema: Former,
});

/** An agent's key that was revoked, or else replaced by a successor that took over its calls. */
const FormerKey = Former.extend({ replaced_by: z.string().optional() });
export type FormerKey = z.infer<typeof FormerKey>;

/** By the key's id. A key that merely expired has none, and its calls stand. */
export const FORMER_KEYS = recordKind({ name: 'former_key', owner, schema: FormerKey });

/** The id under which the latest revocation of any of an agent's keys is noted too. */
export const anyKeyOf = (agent: string): string => `any/${agent}`;

/** When an agent, or `EVERY_AGENT`, was last stopped. Lifting the stop does not undo this. */
export const LAST_STOPS = recordKind({ name: 'last_stop', owner, schema: Former });
export const EVERY_AGENT = '*';

export interface FormerRecords {
  get<Value>(kind: RecordKind<Value>, workspace: string, id: string): Value | undefined;
}

export function isKeyRevoked(
  records: FormerRecords,
  workspace: string,
  keyId: string | undefined,
): boolean {
  const former = keyId === undefined ? undefined : records.get(FORMER_KEYS, workspace, keyId);
  return former !== undefined && former.replaced_by === undefined;
}

/** When the id was last given up, or 0 if it never was. What is no later than that is not its holder's. */
export function removedAt(
  records: FormerRecords,
  kind: RecordKind<Former>,
  workspace: string,
  id: string | undefined,
): number {
  return (id === undefined ? undefined : records.get(kind, workspace, id))?.at ?? 0;
}

/** The later of `removedAt` for an agent and for the person that it works for. */
export function eitherRemovedAt(
  records: FormerRecords,
  { workspace, agent, person }: { workspace: string; agent: string; person?: string },
): number {
  return Math.max(
    removedAt(records, FORMER_AGENTS, workspace, agent),
    removedAt(records, FORMER_PEOPLE, workspace, person),
  );
}
