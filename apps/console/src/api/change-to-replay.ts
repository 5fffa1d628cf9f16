import type { Input, OperationName } from '@toolgate/client';
import type { JsonObject } from '@toolgate/contracts/json';
import type { ProposedChange } from '@toolgate/contracts/policy';
import type { Person, Workspace } from '@toolgate/contracts/workspace';
import { queries, SESSION_KEY } from './client';

/** The operations that can widen access, each with its place in a proposed change. */
const PLACES: Partial<Record<OperationName, keyof ProposedChange>> = {
  'connections.tools.update': 'tool',
  'connections.tick': 'ticks',
  'connections.policy.update': 'connection',
  'agents.update': 'agent',
  'teams.install': 'team',
  'workspace.update': 'workspace',
};

const NO_BEARING = ['id', 'upstream_name', 'name', 'instructions', 'limits', 'approvers', 'off'];
const STRICTEST: JsonObject = {
  enabled: false,
  mode: 'blocked',
  scoped: true,
  allow_personal_data: false,
};

function mayWiden(input: JsonObject): boolean {
  return Object.entries(input).some(
    ([field, value]) => !NO_BEARING.includes(field) && value !== STRICTEST[field],
  );
}

/** Ending an emergency stop only brings back what was allowed, so e-mail is all that counts. */
function freesEmail({ email }: Input<'workspace.update'>): boolean {
  const paused = queries.getQueryData<Workspace>(['workspace.get', {}])?.email.paused_kinds ?? [];
  const stillPaused = email?.paused_kinds ?? paused;
  return email?.hold === false || paused.some((kind) => !stillPaused.includes(kind));
}

/** What to replay before saving. Nothing for a plain tightening, which must never be kept waiting. */
export function changeToReplay(name: OperationName, input: unknown): ProposedChange | undefined {
  const place = PLACES[name];
  if (!place || queries.getQueryData<Person>(SESSION_KEY)?.role === 'member') return undefined;
  const isWider = (place === 'workspace' ? freesEmail : mayWiden)(input as JsonObject);
  return isWider ? { [place]: input } : undefined;
}
