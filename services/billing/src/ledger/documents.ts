import type { LedgerEntry } from '@toolgate/contracts/billing';
import type { FinalStatus } from '@toolgate/contracts/calls';
import type { Problem } from '@toolgate/contracts/errors';
import type { KeyOrigin } from '@toolgate/contracts/primitives';

/** A workspace's running totals, in micro-dollars. They are the sums of its ledger's entries. */
export interface Account {
  _id: string;
  workspace: string;
  granted: number;
  reserved: number;
  spent: number;
  /** What was unspent after the last grant. */
  topped_up_to: number;
  entries: number;
}

/** A month's totals for one agent and endpoint, for one agent, or for the whole workspace. */
export interface Tally {
  _id: string;
  workspace: string;
  month: string;
  agent?: string;
  endpoint?: string;
  reserved: number;
  spent: number;
  calls: number;
}

/** A paid call's reserved credits, or its refusal. A redelivered call finds the first outcome. */
export interface Reservation {
  _id: string;
  workspace: string;
  call_id: string;
  agent: string;
  person?: string;
  key_origin?: KeyOrigin;
  endpoint: string;
  tool: string;
  /** Absent once the arguments are erased. */
  note?: string;
  at: number;
  quoted?: number;
  /** Set if nothing was reserved. */
  refusal?: Problem;
  /** Set once it is settled or released. */
  charged?: number;
  /** The credits left, if this charge took them below the level at which owners are warned. */
  left_low?: number;
  /** Set once the call has a kept result. */
  kept?: { status: FinalStatus; error?: Problem };
  delete_at?: Date;
}

export const HAS_NOTE = { note: { $exists: true } };

export interface Entry extends Omit<LedgerEntry, 'at'> {
  _id: string;
  workspace: string;
  at: number;
}

export const idIn = (workspace: string, id: string): string => `${workspace}/${id}`;

export const monthOf = (instant: number): string => new Date(instant).toISOString().slice(0, 7);

export function emptyAccount(workspace: string): Account {
  const totals = { granted: 0, reserved: 0, spent: 0, topped_up_to: 0, entries: 0 };
  return { _id: workspace, workspace, ...totals };
}

export const balanceOf = ({ granted, reserved, spent }: Account): number =>
  granted - reserved - spent;

export type Spender = Pick<Reservation, 'workspace' | 'agent' | 'endpoint' | 'at'>;

/** A call counts towards the month in which it was reserved, where its budget was checked. */
export function emptyTallies({ workspace, agent, endpoint, at }: Spender): [Tally, Tally, Tally] {
  const month = monthOf(at);
  const zero = { workspace, month, reserved: 0, spent: 0, calls: 0 };
  return [
    { _id: idIn(workspace, month), ...zero },
    { _id: idIn(workspace, `${month}/${agent}`), ...zero, agent },
    { _id: idIn(workspace, `${month}/${agent}/${endpoint}`), ...zero, agent, endpoint },
  ];
}
