import { found, ToolgateError } from '@toolgate/contracts/errors';
import { DEPLOYMENT, type Caller, type RecordKind } from '@toolgate/contracts/primitives';
import {
  AGENTS,
  CONSENTS,
  CREDENTIALS,
  ERASURES,
  FORMER_AGENTS,
  FORMER_KEYS,
  FORMER_PEOPLE,
  LAST_STOPS,
  PEOPLE,
  RESETS,
  TEAMS,
  WORKSPACES,
} from '@toolgate/contracts/workspace';
import {
  lastApplied,
  type Change,
  type RecordReader,
  type ServiceContext,
} from '@toolgate/service';
import { prefixOf } from './credential/prefix';
import { ACCOUNTS, SSO_PROVIDERS } from './sign-in/kinds';

/** Every kind of record that goes when its workspace does. */
export const WORKSPACE_KINDS: RecordKind<unknown>[] = [
  WORKSPACES,
  PEOPLE,
  FORMER_PEOPLE,
  AGENTS,
  FORMER_AGENTS,
  LAST_STOPS,
  TEAMS,
  CREDENTIALS,
  FORMER_KEYS,
  CONSENTS,
  RESETS,
  ACCOUNTS,
  SSO_PROVIDERS,
  lastApplied('workspace'),
];

export interface Place {
  workspace: string;
  id: string;
}

export async function mustGet<Value>(
  reader: RecordReader,
  kind: RecordKind<Value>,
  { workspace, id }: Place,
): Promise<Value> {
  return found(await reader.get(kind, workspace, id), `${kind.name} "${id}"`);
}

export async function refuseTakenId(
  reader: RecordReader,
  kind: RecordKind<unknown>,
  { workspace, id }: Place,
): Promise<void> {
  if ((await reader.get(kind, workspace, id)) === undefined) return;
  throw new ToolgateError('conflict', {
    why: `The ${kind.name} "${id}" exists already.`,
    next_step: 'Choose another id, or change the one that exists.',
  });
}

export async function refuseDeletedWorkspace(reader: RecordReader, id: string): Promise<void> {
  if ((await reader.get(ERASURES, DEPLOYMENT, id)) === undefined) return;
  throw new ToolgateError('conflict', {
    why: `The workspace "${id}" was deleted, and its id cannot be used again.`,
    next_step: 'Choose another workspace id.',
  });
}

/** Rechecks the token, or a request that raced a reset could create access that outlasts it. */
async function refuseEndedToken(reader: RecordReader, caller: Caller): Promise<void> {
  const { workspace, id, token_id } = caller;
  if (token_id === undefined) return;
  const token = await reader.get(
    CREDENTIALS,
    workspace,
    prefixOf({ kind: 'person', id }) + token_id,
  );
  if (token === undefined) throw new ToolgateError('unauthenticated');
}

/** Changes the caller's workspace, unless it or their token ended while the request was under way. */
export function changeWorkspace<Result>(
  { records }: ServiceContext,
  caller: Caller,
  work: (change: Change, workspace: string) => Promise<Result>,
): Promise<Result> {
  const { workspace } = caller;
  return records.change(caller, async (change) => {
    await mustGet(change, WORKSPACES, { workspace, id: workspace });
    await refuseEndedToken(change, caller);
    return work(change, workspace);
  });
}
