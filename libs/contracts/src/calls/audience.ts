import { Role, type Caller, type KeyOrigin } from '../primitives/callers';

interface CallParties {
  person?: string;
  /** The people or roles that the tool names. */
  approvers?: string[];
}

type Viewer = Pick<Caller, 'kind' | 'id' | 'role' | 'since'>;

// People and roles are told apart, since a person's id may well be "owner".
const asPerson = (id: string): string => `person:${id}`;
export const asRole = (role: string): string => `role:${role}`;

/** Whether the caller's id was somebody else's at that time. */
export function predates(instant: number, { since = -Infinity }: Viewer): boolean {
  return instant <= since;
}

/** Whether this agent made the call, and not an earlier one that had its id. */
export function isOwnCall(caller: Viewer, call: { agent: string; received_at: number }): boolean {
  return call.agent === caller.id && !predates(call.received_at, caller);
}

/** The tags that stand for this caller in `answerersOf` and `viewersOf`. An agent has none. */
export function tagsOf(caller: Viewer, receivedAt: number = Infinity): string[] {
  const { kind, id, role } = caller;
  if (kind !== 'person' || role === undefined) return [];
  return predates(receivedAt, caller) ? [asRole(role)] : [asPerson(id), asRole(role)];
}

function principalsOf({ person }: CallParties): string[] {
  return person === undefined ? [asRole('owner'), asRole('admin')] : [asPerson(person)];
}

/** Who may answer a call's proposal. */
export function answerersOf(call: CallParties): string[] {
  if (call.approvers === undefined) return principalsOf(call);
  const roles = Role.options.filter((role) => call.approvers?.includes(role));
  return [...call.approvers.map(asPerson), ...roles.map(asRole)];
}

/** Who may see a call's arguments and result. */
export function viewersOf(call: CallParties): string[] {
  return [...new Set([...principalsOf(call), ...answerersOf(call)])];
}

export function isAmong(audience: string[], caller: Viewer, receivedAt?: number): boolean {
  return tagsOf(caller, receivedAt).some((tag) => audience.includes(tag));
}

export function maySee(caller: Viewer, call: CallParties & { received_at: number }): boolean {
  return isAmong(viewersOf(call), caller, call.received_at);
}

/**
 * Whether this key of a call's agent gets its arguments and result. Whoever can make a key must not
 * come by a person's data that way.
 */
export function mayCollect(
  { key_origin, maker_since = 0 }: Caller,
  call: { person?: string; key_origin?: KeyOrigin; received_at: number },
): boolean {
  if (key_origin === undefined || call.person === undefined) return true;
  if (key_origin.key === call.key_origin?.key) return true;
  return key_origin.made_by === call.person && call.received_at > maker_since;
}
